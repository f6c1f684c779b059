from basins.digits import CREDIT
from basins.lessons.invariance import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.convolution import Convolution, convolutional_network
from engine.feedforward.resampled import ResampledError
from engine.feedforward.tangent import TangentPenalty, noisy_copies, tikhonov
from engine.warps import displacement_field, tangent, upright

TANGENT = Equation(
    "5.125",
    "The tangent is the direction in which an input sets off as the transformation begins.",
    r"\boldsymbol\tau_n = \left.\frac{\partial \mathbf s(\mathbf x_n, \xi)}{\partial \xi}\right|_{\xi = 0}, "
    r"\qquad \mathbf s(\mathbf x, 0) = \mathbf x",
    tangent,
    erratum=r"Some notes write $\mathbf s(\mathbf x_{n,\xi})$. The amount is a second argument: "
    r"$\mathbf s(\mathbf x_n, \xi)$.",
)
PENALTY = Equation(
    "5.126–5.128",
    "The penalty is the outputs' squared rate of change along the tangents. Here $J$ is taken before "
    "the output's sigmoid or softmax, so that a confident answer is still held to it.",
    r"\tilde E = E + \lambda\Omega, \qquad "
    r"\Omega = \tfrac12 \sum_n \sum_k \Bigl(\sum_i J_{nki}\, \tau_{ni}\Bigr)^2",
    TangentPenalty.value_and_gradient,
    now=r"\lambda = <<strength>>",
)
AUGMENTED = Equation(
    "5.130",
    "Training on transformed copies averages the error over the transformation. A classifier puts "
    "its cross-entropy in place of the square.",
    r"\tilde E = \tfrac12 \iiint \{y(\mathbf s(\mathbf x, \xi)) - t\}^2\, "
    r"p(t \mid \mathbf x)\, p(\mathbf x)\, p(\xi)\, \mathrm d\mathbf x\, \mathrm dt\, \mathrm d\xi",
    ResampledError,
)
UPRIGHT = Equation(
    "",
    "The invariant feature: centre the ink, then undo the lean θ that its second moments reveal.",
    r"\theta = \tfrac12 \operatorname{atan2}(2\mu_{xy},\; \mu_{yy} - \mu_{xx})",
    upright,
)
POOLING = Equation(
    "",
    "Each pooling unit takes a smooth maximum over its block $B$ of one map.",
    r"z_m = \ln \frac{1}{|B|} \sum_{p \in B} \exp a_{mp}",
    convolutional_network,
)

WEDGE = Notes(
    """
    The class is the ring that a point lies in, so turning it about the centre changes nothing.
    The labels cover only a wedge. A plain network separates them with a nearly straight line, and
    has no reason to do more.

    There are four ways to tell it. **Augmentation** adds turned copies. **Tangent propagation**
    penalises any change of the output along the arrows. An **invariant feature** hides the angle
    from the network. The fourth, building the invariance into the network's structure, needs
    images, and has its own tab.

    The book applies the penalty at the training points. It uses no targets, so unlabelled points
    serve as well, and it is they that close the ring. Accuracy is measured on 400 fresh points.
    """,
    (
        "Bring λ up from 0, and watch the straight boundary curl into a circle.",
        "Take away the unlabelled points. How wide must the wedge be before the ring closes?",
        "Switch to augmentation. How large must λ be for the copies to meet on the far side?",
    ),
    (TANGENT, PENALTY, AUGMENTED),
)

NOISE = Notes(
    """
    Adding noise to the inputs is augmentation with the simplest transformation, x + ξ. A small
    nudge changes the output by the slope times ξ, so on average it adds σ² times the squared slope
    to the error. That is **Tikhonov's** penalty, which needs no copies.

    The right-hand chart tests this on the plain network, whose weights stay fixed: the error that
    noise really adds, against λΩ. The expansion drops a term in the residuals times the curvature,
    and everything beyond σ², so it needs both a good fit and small noise.
    """,
    (
        "Raise σ from its lowest. Both fits flatten together. Where do they part?",
        "Use one pair of copies. Which of the two methods depends on luck?",
        "Lower the weight decay, and watch Tikhonov find the loophole between the points.",
    ),
    (
        Equation(
            "5.131, 5.132",
            "Expanding the error on transformed inputs gives a regulariser, with λ the variance of ξ.",
            r"\begin{gathered} \tilde E = E + \lambda\Omega \\ \Omega = \tfrac12 \int \bigl["
            r"\{y - \mathbb E[t \mid \mathbf x]\} \{\boldsymbol\tau'^\mathsf T \nabla y "
            r"+ \boldsymbol\tau^\mathsf T \nabla\nabla y\, \boldsymbol\tau\} "
            r"+ (\boldsymbol\tau^\mathsf T \nabla y)^2 \bigr] p(\mathbf x)\, \mathrm d\mathbf x \end{gathered}",
            noisy_copies,
            now=r"\lambda = <<deviation>>^2 = <<strength>>",
            erratum="The first printing puts the ½ on the first term alone. It multiplies both.",
        ),
        Equation(
            "5.133–5.135",
            "Near the best fit the first term vanishes. For added noise, what remains is Tikhonov's.",
            r"y = \mathbb E[t \mid \mathbf x] + O(\xi^2), \qquad "
            r"\Omega = \tfrac12 \int \|\nabla y(\mathbf x)\|^2 p(\mathbf x)\, \mathrm d\mathbf x",
            tikhonov,
            erratum=r"The book has $O(\xi)$. Since λ is a variance, it is $O(\xi^2)$.",
        ),
    ),
)

EXPANSION = Notes(
    f"""
    An image is a point with one coordinate for each pixel. As the image turns, that point moves
    along a curve, and **τ** is the curve's direction at the start. It is an image too: blue where
    ink is about to arrive, and orange where it is about to leave.

    Tangent propagation knows a transformation only through τ, so it can be no better than x + ετ
    is. The error of that step grows as ε², and blurring the image makes it grow more slowly.

    {CREDIT}
    """,
    (
        "Turn until x + ετ is no better than x alone. Add blur, and find that angle again.",
        "Choose the elastic warp, and slide its smoothing from 0 upwards.",
    ),
    (
        TANGENT,
        Equation(
            "",
            "An elastic warp moves each pixel p by its own random shift, smoothed by a Gaussian.",
            r"\mathbf s(\mathbf x, \xi)_p = \mathbf x_{p - \xi \mathbf d(p)}, \qquad "
            r"\mathbf d = G * \text{noise}",
            displacement_field,
        ),
    ),
)

COMPARISON = Notes(
    f"""
    Five networks learn from the same 200 digits, and are tested on 200 others. A difference of
    three points or so is chance.

    **Augmented** sees each digit freshly turned and shifted at every step, and is invariant about as
    far as that went. **Tangent** sees blurred digits, and is penalised along their tangents for
    turning and for both shifts: a local cure. **Features** sees each digit centred and stood
    upright. It wins here because these digits are taller than they are wide and lie on clean
    paper. **Convolution** has shifts built in, and knows nothing of turning.

    The four dense networks have 40 hidden units: ReLU when augmented, otherwise tanh. Each method
    has its own learning rate, weight decay and length of training.

    {CREDIT}
    """,
    (
        "Turn the digits slowly. In what order do the networks give up?",
        "Augment up to 90°. What does it cost on upright digits?",
        "Set the tangent λ to 0, which leaves only the blur.",
    ),
    (AUGMENTED, PENALTY, UPRIGHT, POOLING),
)

MAPS = Notes(
    f"""
    Three ideas make a convolutional network. A unit sees only a **local** patch. All the units
    of one map **share** their weights, which form the filter. **Subsampling** then keeps how well
    the filter matched, and forgets where.

    The book averages 2 × 2 blocks and repeats the whole stage. These digits are small, so one
    stage with a smooth maximum over the whole map does. Opposite edges are joined, which makes
    the invariance exact for whole pixels. A fraction of a pixel blurs the digit a little.
    The filters read contrast: each pixel less the average of its surroundings.

    The chart sets each unit of the last hidden layer against its value for the unmoved digit, in
    standard deviations across the layer. *Weights* gives this network's count, then the plain one's.

    {CREDIT}
    """,
    (
        "Shift the digit, and follow one bright spot in a map.",
        "Now turn it. Do the spots move, or fade?",
        "Cut the maps to four. Is the network any less invariant, or only less accurate?",
    ),
    (
        Equation(
            "",
            "One filter serves every place p, so its gradient is the sum of theirs (Exercise 5.28).",
            r"a_{mp} = b_m + \sum_q w_{mq}\, x_{p+q}, \qquad "
            r"\frac{\partial E_n}{\partial w_{mq}} = \sum_p \delta_{mp}\, x_{p+q}",
            Convolution,
        ),
        POOLING,
    ),
)

PAD = Notes(
    f"""
    These are the five networks of *Four routes*. Your drawing is softened and reduced to 16 × 16
    pixels, like their training digits, then turned and shifted by the sliders.

    Each has seen only twenty examples of a digit, so an unfamiliar style can fool them all. An
    invariance helps with the transformation that it was made for, and with no other.

    {CREDIT}
    """,
    (
        "Draw a digit well to one side of the pad. Who still reads it?",
        "Draw one at half the size. Which route would be easiest to extend to sizes?",
        "Draw a 6 upside down. Should any network be invariant to that?",
    ),
    (UPRIGHT, POOLING),
)

show(
    LESSON, wedge=WEDGE, noise=NOISE, expansion=EXPANSION, comparison=COMPARISON, maps=MAPS, pad=PAD
)
