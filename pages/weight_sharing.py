from basins.lessons.weight_sharing import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.mixture_density import MixtureDensity
from engine.feedforward.soft_sharing import SoftSharing
from engine.objectives import WeightDecay

PENALTY = Equation(
    "5.137, 5.138",
    "Every weight is taken to come from one mixture of $M$ Gaussians.",
    r"\Omega(\mathbf w) = -\sum_i \ln \sum_{j=1}^M \pi_j\, \mathcal N(w_i \mid \mu_j, \sigma_j^2)",
    SoftSharing.penalty,
    now=r"M = <<components>>",
    erratum=r"Some notes write $\sigma_i^2$. A width belongs to a component, not to a weight: $\sigma_j^2$.",
)

TOTAL = Equation(
    "5.139",
    r"It is minimised over the weights, $\pi$, $\mu$ and $\sigma$ together. $E$ is the sum-of-squares "
    r"error over the noise variance, so $\lambda = 1$ counts the prior at face value.",
    r"\widetilde E(\mathbf w) = E(\mathbf w) + \lambda\, \Omega(\mathbf w)",
    SoftSharing.value_and_gradient,
    now=r"\lambda = <<strength>>",
)

DECAY = Equation(
    "5.112",
    "Plain decay is a single Gaussian, fixed at zero.",
    r"\widetilde E(\mathbf w) = E(\mathbf w) + \tfrac\alpha2\, \mathbf w^\mathsf T \mathbf w",
    WeightDecay.value_and_gradient,
    now=r"\alpha = <<alpha>>",
)

HISTOGRAM = Notes(
    """
    Sharing weights cuts the number of free parameters, but someone has to say which weights are
    equal. *Soft* sharing lets training decide. The prior is a mixture of Gaussians, whose centres,
    widths and proportions are learned along with the weights.

    The data come from a **teacher**: a network with ten inputs and three hidden units, whose weights
    are all −1, 0 or 1. The student has more units than it needs, and only a few points for each
    weight. This is the case that suits sharing best. The centres start evenly spread over the
    weights that decay has found.

    Each bar is divided among the components by responsibility, and each curve is the count that
    one component expects. The end bars include any weights beyond them. Decay trains by
    Levenberg–Marquardt, and sharing by Adam, whose first long strides make the error jump.
    """,
    (
        "Press Play. Which group tightens first, and when does the error begin to fall?",
        "Slide λ up from its lowest, and find where the groups form.",
        "Give the teacher Gaussian weights. Do groups still appear, and do they help?",
    ),
    (PENALTY, TOTAL, DECAY),
)

PULL = Notes(
    """
    The penalty, drawn above its lowest value, has a well at each centre. A weight feels a spring
    from every component, as stiff as
    $\\lambda / \\sigma_j^2$ and scaled by that component's **responsibility** for it. The
    centres feel the same springs from the other end, so each moves to the mean of its weights.

    While the components are broad, weights can still change sides. As they narrow, the walls
    rise and the assignment hardens. Nothing in $\\Omega$ stops a width from shrinking to zero, so
    it is given a floor here: $\\sigma_j = \\sigma_\\text{min} + \\exp a_j$.

    Early in the replay the mixture is drawn as it will start, though it is not yet in force.
    """,
    (
        "Drag the line from 0 to 1. Where does the mixture's pull change sign?",
        "Raise the least σ until the wells merge. What is left?",
    ),
    (
        Equation(
            "5.140",
            "The posterior probability that a weight came from component $j$.",
            r"\gamma_j(w) = \frac{\pi_j\, \mathcal N(w \mid \mu_j, \sigma_j^2)}"
            r"{\sum_k \pi_k\, \mathcal N(w \mid \mu_k, \sigma_k^2)}",
            SoftSharing.responsibilities,
        ),
        Equation(
            "5.141",
            "The pull is minus the second term.",
            r"\frac{\partial \widetilde E}{\partial w_i} = \frac{\partial E}{\partial w_i} "
            r"+ \lambda \sum_j \gamma_j(w_i) \frac{w_i - \mu_j}{\sigma_j^2}",
            SoftSharing.pulls,
            now=r"\text{the pull at } <<probe>> \text{ is } <<sharing_pull>>",
        ),
        Equation(
            "5.142, 5.143",
            "The centres and widths follow their weights. These are a mixture density network's deltas.",
            r"\begin{gathered} \frac{\partial \widetilde E}{\partial \mu_j} = "
            r"\lambda \sum_i \gamma_j(w_i) \frac{\mu_j - w_i}{\sigma_j^2} \\ "
            r"\frac{\partial \widetilde E}{\partial \sigma_j} = \lambda \sum_i \gamma_j(w_i) "
            r"\Bigl( \frac1{\sigma_j} - \frac{(w_i - \mu_j)^2}{\sigma_j^3} \Bigr) \end{gathered}",
            MixtureDensity._delta,
            erratum=r"The first printing has $\mu_i - w_j$ in (5.142). It is $\mu_j - w_i$.",
        ),
        Equation(
            "5.146, 5.147",
            r"The proportions are a softmax of free parameters $\eta_j$.",
            r"\frac{\partial \widetilde E}{\partial \eta_j} = \lambda \sum_i \{\pi_j - \gamma_j(w_i)\}",
            SoftSharing.value_and_gradient,
            erratum=r"The first printing has $\sum_i \{\pi_j - \gamma_j(w_i)\}$ alone. It needs the factor $\lambda$.",
        ),
    ),
)

WEIGHTS = Notes(
    """
    On the left is the path of every weight. Decay leaves them scattered, because it shrinks large
    weights and tolerates small ones. Once sharing begins, they part into bundles.

    On the right the same weights are laid out by hidden unit, below the teacher's. When sharing
    succeeds it recovers the teacher's pattern and not only its function, and it cuts the spare
    units off. Their other weights then do nothing, and join whichever group is nearest. A unit
    counts as in use if a weight in and its weight out are both larger than 0.15. The output's bias
    is in the paths but not in the pictures.
    """,
    (
        "Lower the number of points until the teacher's pattern is lost.",
        "Set M to 2. How does the mixture cover three values with two components?",
    ),
    (TOTAL, PENALTY),
)

STRENGTHS = Notes(
    """
    A regulariser can always be made to look good beside a badly tuned rival. Here each method runs
    over the whole range of its strength, on the same data. Every sharing run starts from the
    result of decay at the chosen α.

    The curves are ragged because each run finds its own local minimum. No method can expect to get
    below the noise in the targets.
    """,
    (
        "Press New seed a few times. Is λ = 1 always inside the dip?",
        "Raise the number of points to 400. How much of the advantage is left?",
    ),
    (TOTAL, DECAY),
)

show(LESSON, histogram=HISTOGRAM, pull=PULL, weights=WEIGHTS, strengths=STRENGTHS)
