from basins.lessons.evidence import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.evidence import (
    BayesianFit,
    groups_by_input,
    log_equivalent_modes,
    reestimate,
)
from engine.feedforward.evidence_surface import log_evidence_surface
from engine.feedforward.moderation import UncertainActivation, uncertain_activation

LOG_EVIDENCE = (
    r"\ln p(\mathcal D \mid \alpha, \beta) \simeq -E(\mathbf w_\text{MAP}) - \tfrac12 \ln|\mathbf A| "
    r"+ \tfrac W2 \ln\alpha + \tfrac N2 \ln\beta - \tfrac N2 \ln 2\pi"
)
EVIDENCE = Equation(
    "5.175",
    "The evidence is the height of the posterior's peak times its width. E is the regularised "
    "error (5.176), and W counts the biases too.",
    LOG_EVIDENCE,
    BayesianFit.log_evidence,
    now=r"\ln p = <<log_evidence>>",
)
UPDATES = Equation(
    "5.178, 5.180",
    "Each well-determined direction uses up one weight's worth of prior, and one point's worth of noise.",
    r"\alpha = \frac{\gamma}{\mathbf w_\text{MAP}^\mathsf T \mathbf w_\text{MAP}}, \qquad "
    r"\frac1\beta = \frac{1}{N - \gamma} \sum_n \{y(x_n, \mathbf w_\text{MAP}) - t_n\}^2",
    reestimate,
    now=r"\alpha = <<alpha_now>>, \quad \beta = <<beta_now>>",
    erratum="Some notes say that these maximise the likelihood. They seek a stationary point of the "
    "*marginal* likelihood, and a step need not raise it.",
)

LOOP = Notes(
    """
    Choosing α by the training error would always give α = 0. The **evidence** asks instead how
    probable the data were *before* the weights were fitted. A loose prior spreads its bets over too
    many functions, and a tight one misses the data, so the evidence peaks in between.

    The loop climbs towards that peak by taking turns. With α and β fixed it fits the weights. Each
    bar is then the data's curvature along one direction of weight space, and the **orange** line is
    the prior's. Bars above the line are settled by the data, and γ counts them. With the weights
    fixed, γ gives a new α and β.

    A table of your own is standardised first. α, β and the evidence then refer to that scale, while
    the picture and the noise's standard deviation are in the table's units.
    """,
    (
        "Rewind, and step through the first two rounds. When does the band become honest?",
        "Sweep the starting α. The first steps change completely; does the last?",
        "Raise the true noise, and watch β follow it while bars sink below the line.",
    ),
    (
        Equation(
            "5.177",
            "The data's curvature, direction by direction.",
            r"\beta \mathbf H \mathbf u_i = \lambda_i \mathbf u_i",
            BayesianFit.eigenvalues,
            erratum="The book takes every λ to be positive. The exact Hessian can have negative ones at "
            "the mode, so the Gauss–Newton Hessian is used throughout this lesson.",
        ),
        Equation(
            "5.179",
            "The effective number of parameters.",
            r"\gamma = \sum_{i=1}^W \frac{\lambda_i}{\alpha + \lambda_i} "
            r"= W - \alpha \operatorname{Tr} \mathbf A^{-1}",
            BayesianFit.well_determined,
            now=r"\gamma = <<gamma>>",
        ),
        UPDATES,
        EVIDENCE,
    ),
)

LANDSCAPE = Notes(
    """
    The **green** hill is the evidence found by brute force, with the weights refitted across the
    whole map. The most probable weights depend only on α/β, so 61 fits serve, one for each diagonal.
    They follow one mode. The loop may find another, and so end a little above or below the map.

    The **blue** path is the loop. It takes no small uphill steps: it jumps to where the peak would
    be if the network were linear in its weights. That ignores how the Hessian changes with α, so it
    stops near the peak, not on it.
    """,
    (
        "Drag the start around the map. From where does the loop miss the peak?",
        "Is the hill narrower along α or along β? Compare N − γ with γ.",
    ),
    (
        Equation(
            "5.174, 5.175",
            "The weights are integrated out, with a Gaussian in place of the posterior.",
            LOG_EVIDENCE,
            log_evidence_surface,
            now=r"\ln p = <<log_evidence>>",
        ),
        UPDATES,
    ),
)

SIZES = Notes(
    """
    Every size is trained with its own α and β, and the start with the highest evidence is kept.
    Networks that are too small lose clearly, on the evidence and on held-out points alike.

    Past that, one mode's evidence is nearly flat. The prior holds the spare units at zero, and a
    weight that the data never touch costs nothing.

    The book then multiplies by the M! 2ᴹ copies of the mode that swaps and sign flips produce. That
    is right if the copies are distinct. Idle or identical units make them coincide, so the
    **orange** curve overcounts, and keeps on rising. Trust it only while every unit is at work.
    """,
    (
        "Click through the sizes. From which M do the fit and γ stop changing?",
        "Slide the symmetry term from 0 to 1. How little of it hands the win to the largest network?",
    ),
    (
        EVIDENCE,
        Equation(
            "",
            "The end of section 5.7.2: each mode has equivalent copies, by the symmetries of section 5.1.1.",
            r"\ln p(\mathcal D \mid M) \simeq \ln p(\mathcal D \mid \alpha, \beta) + \ln(M!\, 2^M)",
            log_equivalent_modes,
            now=r"<<log_evidence>> + <<copies>>",
            erratum="Some notes call M! 2ᴹ degrees of freedom. It is a number of weight vectors.",
        ),
    ),
)

RELEVANCE = Notes(
    """
    The targets are sin 2.5(x₁ + c x₂) plus noise, and x₃ plays no part. The network isn't told.
    The weights leaving each input share an α of their own. The hidden biases have another, and so
    does the output layer.

    Weights that only fit noise are small and poorly determined. Their α rises, which makes them
    smaller still, until the input is cut off. This is **automatic relevance determination**. A grid
    search over five α would need thousands of fits; the loop needs ten.

    α stops at 10,000. In a small sample, chance can leave a useless input with a small weight.
    """,
    (
        "Slide the effect of x₂ down to 0. Its α should be about 1/c² times that of x₁. When is it cut off?",
        "Add noise, or remove points, until the evidence gives up on x₂.",
        "Make x₃ a copy of x₁, and try several seeds. Which of the two is kept?",
    ),
    (
        Equation(
            "5.123",
            "A prior with one precision for each group of weights.",
            r"p(\mathbf w) \propto \exp\Bigl(-\frac12 \sum_k \alpha_k \|\mathbf w\|_k^2\Bigr)",
            groups_by_input,
            erratum=r"Some notes have $+\frac12$ in the exponent, which would reward large weights.",
        ),
        Equation(
            "5.178",
            "The update holds group by group.",
            r"\alpha_k = \frac{\gamma_k}{\|\mathbf w\|_k^2}, \qquad "
            r"\gamma_k = \sum_{i \in \mathcal W_k} \bigl(1 - \alpha_k (\mathbf A^{-1})_{ii}\bigr)",
            reestimate,
            now=r"\alpha_1 = <<alpha_1>>, \quad \alpha_2 = <<alpha_2>>",
        ),
    ),
)

CLASSIFIER = Notes(
    """
    A classifier has no noise precision, so only α is left to choose, by the same loop. The thick
    boundary is the result. The thin **purple** one belongs to the same network with the α that you
    set, and the dashed **green** one is optimal for the mixture that made the points.

    On the right, the network is refitted at 26 values of α. The evidence sees only the training
    points, yet it peaks about where the held-out error is lowest. Both curves are ragged at small
    α, where there are many modes and the fits have not fully converged.

    The book doesn't give its generator's parameters, so the points are like its own, not the same.
    """,
    (
        "Raise α by hand until the two boundaries agree. Where is the diamond on the evidence curve?",
        "Cut the data to 30 points. Does the evidence still choose well?",
    ),
    (
        Equation(
            "5.182, 5.183",
            "The evidence for a classifier. There is no β, and A = αI + H.",
            r"\ln p(\mathcal D \mid \alpha) \simeq \ln p(\mathcal D \mid \mathbf w_\text{MAP}) "
            r"- \tfrac\alpha2 \mathbf w_\text{MAP}^\mathsf T \mathbf w_\text{MAP} "
            r"- \tfrac12 \ln|\mathbf A| + \tfrac W2 \ln\alpha",
            BayesianFit.log_evidence,
            now=r"\ln p = <<log_evidence>>",
            erratum="The first printing adds “+ const” to (5.183). The constant is 0.",
        ),
        Equation(
            "5.178",
            "α is re-estimated as in regression.",
            r"\alpha = \frac{\gamma}{\mathbf w_\text{MAP}^\mathsf T \mathbf w_\text{MAP}}",
            reestimate,
            now=r"\gamma = <<gamma>>, \quad \alpha = <<chosen_alpha>>",
            erratum="Fig. 5.22 starts from α = 0, where A may be singular. This loop starts from 0.3.",
        ),
    ),
)

MODERATED = Notes(
    """
    The left map uses the most probable weights alone, and is confident even where it has seen no
    data. The middle map averages the output over the posterior. The shading is the probability
    of the blue class.

    The third chart shows that average at the probe. Doubt about the weights makes the activation
    *a* a Gaussian. The sigmoid is flat on the far side of it and steep on the side nearer 0, so the
    average lies closer to ½ than the output at the centre does.

    Moderation never changes a decision, and it need not improve the held-out negative log
    likelihood (NLL). It matters away from the data, and when mistakes have unequal costs.
    """,
    (
        "Drag the probe from the middle of a class out to a corner, and watch the Gaussian widen.",
        "Put the probe on the thick contour. Why does no amount of doubt move the output?",
    ),
    (
        Equation(
            "5.186–5.188",
            "The activation is taken as linear in the weights, which makes it Gaussian.",
            r"a \sim \mathcal N(a_\text{MAP}, \sigma_a^2), \qquad "
            r"\sigma_a^2 = \mathbf b^\mathsf T \mathbf A^{-1} \mathbf b, \qquad \mathbf b = \nabla_\mathbf w a",
            uncertain_activation,
            now=r"a_\text{MAP} = <<a>>, \quad \sigma_a^2 = <<variance>>",
        ),
        Equation(
            "5.189",
            "The prediction averages the sigmoid over that Gaussian.",
            r"p(t = 1 \mid \mathbf x, \mathcal D) = \int \sigma(a)\, p(a \mid \mathbf x, \mathcal D)\, \mathrm da",
            UncertainActivation.integrated,
            now=r"p = <<integrated>>",
        ),
        Equation(
            "5.190",
            "Shrinking the activation gives nearly the same answer with no integral.",
            r"p \simeq \sigma(\kappa\, a_\text{MAP}), \qquad \kappa = (1 + \pi \sigma_a^2 / 8)^{-1/2}",
            UncertainActivation.moderated,
            now=r"\sigma(<<kappa>> \times <<a>>) = <<moderated>>",
            erratum=r"The first printing has $\sigma(\kappa\, \mathbf b^\mathsf T \mathbf w_\text{MAP})$. "
            r"That equals $\sigma(\kappa\, a_\text{MAP})$ only for a linear model.",
        ),
    ),
)

show(
    LESSON,
    loop=LOOP,
    landscape=LANDSCAPE,
    sizes=SIZES,
    relevance=RELEVANCE,
    classifier=CLASSIFIER,
    moderated=MODERATED,
)
