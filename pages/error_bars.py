from basins.lessons.error_bars import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.evidence import BayesianFit, reestimate
from engine.feedforward.laplace import laplace, linearised, predictive
from engine.grid_posterior import GridPosterior
from engine.hmc import hmc, split_r_hat

PRECISION = Equation(
    "5.166",
    "The posterior is replaced by a Gaussian at its mode, with this precision.",
    r"q(\mathbf w) = \mathcal N(\mathbf w \mid \mathbf w_\text{MAP}, \mathbf A^{-1}), \qquad "
    r"\mathbf A = \alpha \mathbf I + \beta \mathbf H",
    laplace,
    now=r"\mathbf A = <<alpha>>\, \mathbf I + <<beta>>\, \mathbf H",
    erratum=r"Some notes have $-\alpha\mathbf I + \beta\mathbf H$. The prior adds precision: $+\alpha\mathbf I$.",
)

BAND = Notes(
    """
    Many weight vectors fit these points about equally well. Near the data they all compute nearly
    the same function; in the gap and past the edges they are free to differ. The **blue** band is
    that disagreement. The **grey** band adds the noise that a new measurement would carry.

    Two approximations make it cheap. The posterior is taken to be a Gaussian around one mode, and
    the network is taken to be linear in its weights across that Gaussian. The Gauss–Newton Hessian
    is the default because it matches the second assumption and can never be indefinite.

    *New points in the band* counts 400 fresh points from the true curve, drawn where the
    generated data lie.
    """,
    (
        "Drag a point into the gap, and watch the band close around it before you let go.",
        "Raise α until the fit goes flat. Does the band admit that it now misses the data?",
        "Let the evidence choose, then add hidden units. The weights multiply, but does γ?",
    ),
    (
        PRECISION,
        Equation(
            "5.169",
            "Across that Gaussian, the network is treated as linear in its weights.",
            r"y(x, \mathbf w) \simeq y(x, \mathbf w_\text{MAP}) "
            r"+ \mathbf g^\mathsf T (\mathbf w - \mathbf w_\text{MAP})",
            linearised,
        ),
        Equation(
            "5.173",
            "The predictive variance is the noise plus the doubt about the weights.",
            r"\sigma^2(x) = \beta^{-1} + \mathbf g^\mathsf T \mathbf A^{-1} \mathbf g",
            predictive,
            now=r"\sigma^2(0) = <<noise_variance>> + <<centre_variance>>",
        ),
        Equation(
            "5.178, 5.180",
            "The evidence chooses α and β. γ counts the directions that the data determine.",
            r"\alpha = \frac{\gamma}{\mathbf w^\mathsf T \mathbf w}, \qquad "
            r"\frac1\beta = \frac{1}{N - \gamma} \sum_n \{y(x_n, \mathbf w) - t_n\}^2",
            reestimate,
            now=r"\gamma = <<gamma>>",
            erratum="These do not maximise the likelihood. They are steps for the *marginal* likelihood.",
        ),
        Equation(
            "5.175",
            "The log evidence of this mode, which always uses the Gauss–Newton Hessian.",
            r"\ln p(\mathcal D \mid \alpha, \beta) \simeq -E(\mathbf w_\text{MAP}) - \tfrac12 \ln|\mathbf A| "
            r"+ \tfrac W2 \ln\alpha + \tfrac N2 \ln\tfrac{\beta}{2\pi}",
            BayesianFit.log_evidence,
            now=r"\ln p = <<log_evidence>>",
        ),
    ),
)

TWO_WEIGHTS = Notes(
    """
    With two weights nothing has to be approximated: the **green** posterior is the prior times the
    likelihood at every point of a grid. It always has two modes, since negating both weights
    leaves the function unchanged.

    Laplace sees only the curvature at the top of one mode, and draws the **blue** ellipse. Where
    the posterior bends, the ellipse leaves it. On the right, the two still give similar error
    bars among the data, as long as the network is linearised too. Beyond the data they can differ.
    """,
    (
        "Slide the number of points from 1 to 150, and watch the blobs part and tighten.",
        "Set the true w₁ to 0. Where do the two modes go?",
    ),
    (
        PRECISION,
        Equation(
            "5.168",
            "The exact prediction averages over the whole posterior. Here the integral is a sum.",
            r"p(t \mid x, \mathcal D) = "
            r"\int p(t \mid x, \mathbf w)\, p(\mathbf w \mid \mathcal D)\, \mathrm d\mathbf w",
            GridPosterior.moments,
        ),
    ),
)

HMC = Notes(
    """
    Hamiltonian Monte Carlo rolls a frictionless ball over the error surface, with a fresh random
    kick for each trajectory. In the long run it visits weights in proportion to their posterior
    probability, whatever the shape. That takes seconds, where Laplace takes milliseconds.

    At the data the two bands nearly coincide. Elsewhere they differ, and in either direction:
    Laplace is not always the narrower.

    R-hat compares chains that started apart, and is near 1 when they agree. It is computed on the
    predictions, because chains in mirror-image modes differ in their weights for ever.
    """,
    (
        "Slide the probe from the data into the gap. Is HMC's histogram still a Gaussian?",
        "Switch on the HMC draws. Unlike Laplace's weights, they pass through the data unaided.",
        "Shorten the trajectories until R-hat complains.",
    ),
    (
        Equation(
            "11.67",
            "A trajectory is accepted according to how well it kept its total energy.",
            r"\min\bigl(1, \exp\{H(\mathbf w, \mathbf r) - H(\mathbf w^\star, \mathbf r^\star)\}\bigr), \qquad "
            r"H = E(\mathbf w) + \tfrac12 \|\mathbf r\|^2",
            hmc,
            now=r"\text{accepted } <<acceptance>>",
        ),
        Equation(
            "",
            "R-hat sets the variance between half-chains of length n against that within them.",
            r"\hat R = \sqrt{\frac{n - 1}{n} "
            r"+ \frac{\operatorname{var}(\text{means})}{\operatorname{mean}(\text{variances})}}",
            split_r_hat,
            now=r"\hat R = <<r_hat>>",
        ),
    ),
)

show(LESSON, band=BAND, two_weights=TWO_WEIGHTS, hmc=HMC)
