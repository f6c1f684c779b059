from basins.digits import CREDIT
from basins.lessons.features import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.resampled import ResampledError
from engine.spins.belief import dream, unrolled
from engine.spins.contrastive import learn
from engine.spins.restricted import ExactError, RestrictedMachine

ENERGY = Equation(
    "",
    "A Boltzmann machine of 0/1 units, whose only weights run between the two layers.",
    r"E(\mathbf v, \mathbf h) = -\mathbf v^\mathsf T \mathbf W \mathbf h - \mathbf b^\mathsf T \mathbf v "
    r"- \mathbf c^\mathsf T \mathbf h, \qquad p(\mathbf v, \mathbf h) = e^{-E} / Z",
    RestrictedMachine.as_spin_model,
)
GAUSSIAN = Equation(
    "",
    r"The Gaussian–Bernoulli machine measures its pixels in units of σ, as $\mathbf u = \mathbf v/\sigma$, "
    r"and puts $\mathbf u$ for $\mathbf v$ in the other formulae.",
    r"E = \tfrac12 \mathbf u^\mathsf T \mathbf u - \mathbf u^\mathsf T \mathbf W \mathbf h "
    r"- \mathbf b^\mathsf T \mathbf u - \mathbf c^\mathsf T \mathbf h, \qquad "
    r"p(\mathbf u \mid \mathbf h) = \mathcal N(\mathbf W \mathbf h + \mathbf b, \mathbf I)",
    RestrictedMachine.visible_mean,
)
GIBBS = Equation(
    "",
    "Given one layer, the other's units are independent, so each layer is sampled at one stroke. "
    "These are 0/1 units: the factor of 2 belongs to ±1 units.",
    r"p(h_j = 1 \mid \mathbf v) = \operatorname{sigm}\frac{c_j + \sum_i v_i W_{ij}}{T}, \qquad "
    r"p(v_i = 1 \mid \mathbf h) = \operatorname{sigm}\frac{b_i + \sum_j W_{ij} h_j}{T}",
    RestrictedMachine.gibbs,
)
RULE = Equation(
    "",
    "Learn from the data, and unlearn from chains that have taken k Gibbs steps. CD starts them at "
    "the data. Persistent CD carries on from the last update.",
    r"\Delta W_{ij} = \eta \bigl(\langle v_i h_j \rangle_\text{data} "
    r"- \langle v_i h_j \rangle_\text{chains}\bigr)",
    learn,
    now=r"k = <<steps>>",
)

FILTERS = Notes(
    f"""
    A **restricted Boltzmann machine** joins every pixel to every hidden unit, and has no other
    weights. It sees 1,200 digits and no labels. Learning lowers the energy of those digits, and
    raises the energy of whatever the machine produces by itself.

    Each tile is one unit's 64 weights, laid out like the image. Ink on a **blue** pixel switches the
    unit on, and ink on an **orange** one switches it off. The same weights work downwards: a unit
    that is on asks for ink on its blue pixels.

    The error is that of sending unseen digits up and down once. It is cheap to watch, but it is not
    what learning lowers: see *Exact likelihood*.

    {CREDIT}
    """,
    (
        "Rewind and play. Do the broad filters come first, or the fine ones?",
        "Click a filter, and guess its favourite digits before you look.",
        "Cut the hidden units down. When do the filters begin to cover whole digits?",
    ),
    (ENERGY, RULE, GAUSSIAN),
)

DREAMS = Notes(
    f"""
    A machine that has learned p(v) can be sampled. Each tile is one Gibbs chain, drawn as the mean
    of its pixels given its hidden units.

    Are the dreams only remembered digits? Beside them is the training digit that each most
    resembles. A copy would be at distance zero. A new digit by a real hand is at the **green** line,
    and a dream that is further off than that is less like a digit. Binary dreams are rounded
    before they are measured.

    {CREDIT}
    """,
    (
        "Play, and follow one tile. How long does it stay the same digit?",
        "Cool the machine. The dreams sharpen, but do they still move?",
        "With Gaussian pixels and CD, raise k from 1 to 10.",
    ),
    (GIBBS, GAUSSIAN),
)

COMPLETION = Notes(
    f"""
    This is a Hopfield network's recall, with two differences: hidden units carry the knowledge, and
    the digit is one that the machine has **never seen**. The uncovered pixels are held fixed while
    24 chains sample the others. The average leaves out the earlier half of the steps.

    Errors count only the covered pixels. Filling them from the mean training digit is the score to
    beat. With twelve hidden units or fewer, the exact average appears as well.

    {CREDIT}
    """,
    (
        "Cover more and more. At what row do the guesses start to disagree about the class?",
        "Paint over scattered pixels, then over as many in one block. Which is harder?",
    ),
    (
        GIBBS,
        Equation(
            "",
            "The average that the chains estimate is a sum over every hidden state.",
            r"\mathbb E[\mathbf v_\text{covered} \mid \mathbf v_\text{seen}] = \sum_{\mathbf h} "
            r"p(\mathbf h \mid \mathbf v_\text{seen})\, \mathbb E[\mathbf v_\text{covered} \mid \mathbf h]",
            RestrictedMachine.exact_completion,
        ),
    ),
)

LIKELIHOOD = Notes(
    f"""
    The likelihood needs Z, a sum over every state. The pixels can be summed in closed form, which
    leaves 2ᴹ terms: hopeless for 36 hidden units, and easy for 10.

    The three rules start from the same weights, and their rate falls to zero by the end. The
    **green** line is what they leave undone: from the end of the longer CD, 100 steps of conjugate
    gradients follow the true gradient towards a local maximum on the training digits.

    Persistent CD's curve is jagged because its twenty chains lag behind the weights, and keep
    overcorrecting whichever digits they happen to sit on.

    For so small a binary machine, CD-1 does about as well as any. Its bias shows where chains mix
    slowly. With Gaussian pixels p(v) is a density, so its logarithm can be positive.

    {CREDIT}
    """,
    (
        "Slide back to the start, and watch the likeliest states turn from one blur into digits.",
        "Raise the learning rate. Which rule suffers first?",
    ),
    (
        Equation(
            "",
            "Either layer can be summed out, since its units are independent given the other.",
            r"\begin{gathered} \ln p(\mathbf v) = \mathbf b^\mathsf T \mathbf v "
            r"+ \sum_j \ln\bigl(1 + e^{c_j + \sum_i v_i W_{ij}}\bigr) - \ln Z \\ "
            r"Z = \sum_{\mathbf h} e^{\mathbf c^\mathsf T \mathbf h} "
            r"\prod_i \bigl(1 + e^{b_i + \sum_j W_{ij} h_j}\bigr) \end{gathered}",
            RestrictedMachine.hidden_states,
        ),
        Equation(
            "",
            "The true gradient takes its second average over the machine's whole distribution.",
            r"\frac{\partial \langle \ln p \rangle}{\partial W_{ij}} = "
            r"\langle v_i h_j \rangle_\text{data} - \langle v_i h_j \rangle_\text{machine}",
            ExactError,
        ),
        RULE,
    ),
)

AUTOENCODERS = Notes(
    f"""
    An **autoencoder** is an ordinary network whose target is its own input (PRML section 12.4.2). It
    has no energy and needs no sampling: backpropagation trains it. But copying is too easy a task.
    Any code that keeps the information will do, and the filters look like noise.

    A **denoising** autoencoder gets a freshly damaged digit each time, and must give back the clean
    one. It can succeed only by using what neighbouring pixels say, and its filters become blobs and
    strokes. The first nine of each network's filters are shown.

    {CREDIT}
    """,
    (
        "Raise the damage from 0. Where do the two curves cross?",
        "Erase more in training. What happens to the filters, and to clean digits?",
        "Narrow the code to five units. Does the plain network now repair anything?",
    ),
    (
        Equation(
            "5.23",
            "The cross-entropy, with the clean pixels as targets. The mask m keeps each pixel with "
            "probability 1 − q, and the plain network has q = 0.",
            r"E = -\sum_n \sum_i \bigl\{ x_{ni} \ln y_{ni} + (1 - x_{ni}) \ln(1 - y_{ni}) \bigr\}, \qquad "
            r"\mathbf y_n = \mathbf y(\mathbf m \odot \mathbf x_n, \mathbf w)",
            ResampledError,
            now=r"q = <<corruption>>",
        ),
    ),
)

BELIEF = Notes(
    f"""
    Train one machine on the pixels, then another on the first one's hidden units, and so on. The
    stack is a **deep belief net**. Read upwards it is a feed-forward network with logistic units,
    so an output layer can be added and the whole **fine-tuned** by backpropagation.

    Pre-training uses all 1,200 digits, without their labels. The random start has the same shape,
    optimiser and weight decay. With few labels pre-training usually beats it by a few points, but
    **logistic regression does as well** or better. Pre-training repairs some of the harm of depth
    here, and does not make depth pay.

    Accuracy is on 597 unseen digits, so about three points can be chance. *New seed* also draws
    other labelled digits.

    {CREDIT}
    """,
    (
        "Slide the fine-tuning back to 0, and forwards slowly. Who learns first?",
        "Cut the pre-training to a few updates. Is a little worse than none?",
        "Try several seeds. Which gaps survive?",
    ),
    (
        Equation(
            "",
            "The top two layers are a restricted machine. The weights below them only point down.",
            r"p(\mathbf v, \mathbf h^1, \dots, \mathbf h^L) = p(\mathbf h^{L-1}, \mathbf h^L) "
            r"\cdots p(\mathbf h^1 \mid \mathbf h^2)\, p(\mathbf v \mid \mathbf h^1)",
            dream,
        ),
        Equation(
            "5.48, 5.49",
            "Each machine's mean hidden activity is one layer of forward propagation.",
            r"\mathbf z^{l} = \operatorname{sigm}\bigl(\mathbf W_l^\mathsf T \mathbf z^{l-1} + \mathbf c_l\bigr), "
            r"\qquad \mathbf z^0 = \mathbf v",
            unrolled,
        ),
    ),
)

show(
    LESSON,
    filters=FILTERS,
    dreams=DREAMS,
    completion=COMPLETION,
    likelihood=LIKELIHOOD,
    autoencoders=AUTOENCODERS,
    belief=BELIEF,
)
