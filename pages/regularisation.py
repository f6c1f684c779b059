from basins.lessons.regularisation import LESSON
from basins.page import Equation, Notes, show
from engine.early_stopping import decay_shares, descent_shares, matching_decay, parameters_after
from engine.feedforward.consistency import ChangeOfUnits
from engine.feedforward.generalisation import rms_error
from engine.feedforward.priors import group_precisions, prior_variance
from engine.objectives import WeightDecay

DECAY = Equation(
    "5.112",
    "Weight decay charges for every weight, which is a zero-mean Gaussian prior on them.",
    r"\widetilde E(\mathbf w) = E(\mathbf w) + \frac\lambda2 \mathbf w^\mathsf T \mathbf w",
    WeightDecay.value_and_gradient,
    now=r"\lambda = <<decay>>",
)

RMS = Equation(
    "1.3",
    "The root-mean-square error is in the units of t, whatever the number of points.",
    r"E_\text{RMS} = \sqrt{\frac1N \sum_n \{y(x_n, \mathbf w) - t_n\}^2}",
    rms_error,
)

MATCHING = Equation(
    "",
    "Stopping after τ steps at the learning rate η acts like this much decay.",
    r"\lambda \simeq \frac{1}{\eta\tau}",
    matching_decay,
    now=r"\lambda = <<decay>>",
)

SIZES = Notes(
    """
    The three networks see the same points and the same λ. With too few hidden units the fit misses
    the curve; with many it has the freedom to chase the noise, and its training error stops saying
    anything about new points.

    There are two ways to hold it back: fewer units, or a charge on large weights. The lower chart
    retrains each network at every λ and tests it on 400 fresh points, or on a table's held-out rows.
    A triangle marks an error that is off the top of the chart.

    Each fit is at most 60 Levenberg–Marquardt steps from one fixed start. Where a curve jumps as λ
    moves, training has found another minimum. The points are few, so the best λ, and whether three
    units overfit too, change from one data set to the next.
    """,
    (
        "Raise λ from 0. When do the middle and right-hand fits become the same?",
        "With λ = 0, drag one point. Which fit changes far away from it?",
        "Set the noise to 0. Does decay still help?",
    ),
    (DECAY, RMS),
)

STARTS = Notes(
    """
    Each dot is a network trained on the same points from its own random weights. The error has many
    minima, and with more weights than points it has whole valleys of perfect fits, so where training
    ends depends on where it began. The test error is therefore no simple function of M.

    The book's figure plots the sum-of-squares error, and its best run had M = 8. Here the axis is the
    RMS error, and the winning size varies with the data. Each run takes at most 60 steps.

    Choosing the best dot uses up the test set: the winner's error is then an optimistic estimate, and
    an honest one would need further points.
    """,
    (
        "Slide from the best run to the worst. Do the bad runs miss the data, or what lies between?",
        "Lower the variance of the starts to 0.1. Does a small start act like a regulariser?",
        "Add a little decay, and watch each column close up.",
    ),
    (RMS, DECAY),
)

CONSISTENCY = Notes(
    """
    Metres or feet should make no difference to a fit. A network can absorb any change of units in
    its weights, but then they have other sizes, and a penalty on size notices. Shrinking the inputs
    calls for larger first-layer weights, so plain decay makes the fit stiffer.

    Both networks are trained afresh on the changed data. So that only the penalty is on trial, both
    divide the squared error by c², and carry the optimiser's start and steps into the new units.
    *Moved by* is the largest change of the curve, in the old units.

    Standardising the data first hides the problem, by always choosing the same units. Leaving the
    biases free has a price too: the prior (5.122) is improper, so it has no evidence.
    """,
    (
        "Slide a both ways. Which way does plain decay underfit, and which way overfit?",
        "Stop rescaling the layers' λ. Which of the four sliders still leave the right-hand fit alone?",
    ),
    (
        Equation(
            "5.115–5.120",
            "With x → ax + b and t → ct + d, these weights compute the same function.",
            r"\begin{aligned} w_{ji} &\to \frac1a w_{ji}, & w_{j0} &\to w_{j0} - \frac ba \sum_i w_{ji} \\ "
            r"w_{kj} &\to c\, w_{kj}, & w_{k0} &\to c\, w_{k0} + d \end{aligned}",
            ChangeOfUnits.weights,
            now=r"a = <<a>>,\ b = <<b>>,\ c = <<c>>,\ d = <<d>>",
        ),
        Equation(
            "5.121",
            "Each layer's weights have their own λ, and the biases have none.",
            r"\frac{\lambda_1}{2} \sum_{w \in \mathcal W_1} w^2 + \frac{\lambda_2}{2} \sum_{w \in \mathcal W_2} w^2",
            group_precisions,
            now=r"\lambda_1 = <<first>>, \qquad \lambda_2 = <<second>>",
        ),
        Equation(
            "",
            "That penalty keeps its value if the λ follow the units.",
            r"\lambda_1 \to a^2 \lambda_1, \qquad \lambda_2 \to c^{-2} \lambda_2",
            ChangeOfUnits.decays,
            erratum=r"The first printing has $a^{1/2}\lambda_1$ and $c^{-1/2}\lambda_2$. The powers are 2 and −2.",
        ),
        DECAY,
    ),
)

PRIORS = Notes(
    """
    A penalty on weights is a prior on functions, and the way to understand a prior is to draw from it.
    Each curve is a network with random weights, before any data. The random numbers stay the same as
    the sliders move, so each curve deforms.

    A hidden unit is a step of width about 1/weight, at x = −bias/weight. So α₁ʷ sets how quickly a
    function can change, α₁ᵇ over what range of x it does so, α₂ʷ its vertical scale, and α₂ᵇ its
    offset. The readouts give typical sizes. Every α is a precision: a *smaller* one allows *larger* weights.

    The green band is not estimated from the draws. It is the prior's own variance, by quadrature.
    """,
    (
        "Lower α₁ʷ alone. Why do the steps gather at x = 0?",
        "Find settings under which one period of a sine would be no surprise.",
        "Use four times as many units. What must α₂ʷ do to keep the band as it was?",
    ),
    (
        Equation(
            "5.123, 5.124",
            "Each group of weights has its own precision. Here there are four groups.",
            r"p(\mathbf w) \propto \exp\Bigl(-\frac12 \sum_k \alpha_k \|\mathbf w\|_k^2\Bigr), \qquad "
            r"\|\mathbf w\|_k^2 = \sum_{j \in \mathcal W_k} w_j^2",
            group_precisions,
            erratum=r"Some notes have $+\frac12$ in the exponent, which would favour huge weights. It is $-\frac12$.",
        ),
        Equation(
            "",
            "The weights are independent, so the variances of the bias and of the M units add up.",
            r"\operatorname{var} y(x) = \frac{1}{\alpha_2^b} + \frac{M}{\alpha_2^w}\, \mathbb E[\tanh^2 a], \qquad "
            r"a \sim \mathcal N\Bigl(0,\ \frac{x^2}{\alpha_1^w} + \frac{1}{\alpha_1^b}\Bigr)",
            prior_variance,
            erratum="The large α printed in Fig. 5.11 cannot be precisions: they would give flatter curves, not "
            "taller or steeper ones. The presets use small α to get those pictures.",
            now=r"\operatorname{var} y(0) = <<variance>>",
        ),
    ),
)

STOPPING = Notes(
    """
    Gradient descent learns the broad shape first and the fine detail last, and with few noisy points
    the fine detail is noise. So the number of steps is itself a measure of complexity: the lower chart
    counts how many directions in weight space have been learned so far.

    The **orange** fit is trained to a minimum with weight decay λ = 1/ητ, beginning from descent's
    weights at each step shown. The book's argument starts at the origin, but a network cannot: there
    its hidden units have no gradient. So here the decay pulls towards the starting weights, and
    ordinary decay, which matches less well, is a choice. The counts use the outer-product Hessian at
    the current weights, as if the error had always been this quadratic, so they are estimates.

    The validation points choose the step, and the best λ. The test errors come from other points,
    which took no part in any choice.
    """,
    (
        "Rewind and play. What is the fit doing as the validation error turns?",
        "Slide the validation points down to one. How far does the stopping step wander?",
        "Raise the data points to 50. Is stopping still worth much?",
    ),
    (
        Equation(
            "",
            "Each eigenvalue of H adds the share of its direction that τ steps have learned.",
            r"\gamma(\tau) = \sum_i \bigl\{1 - (1 - \eta\lambda_i)^\tau\bigr\}",
            parameters_after,
            now=r"\gamma = <<parameters>>",
            erratum="Some notes stop at the minimum of the *test* error. Stop on a validation set, and keep "
            "the test set for the final report.",
        ),
        MATCHING,
    ),
)

VALLEY = Notes(
    """
    On a quadratic error everything can be solved. The axes are the Hessian's eigenvectors, and each
    coordinate moves towards the minimum on its own, at a speed set by its curvature.

    The **blue** route is gradient descent from the origin. The **orange** one joins the minima of the
    decayed error for every λ. On the right, both act as a soft threshold at a curvature of 1/ητ:
    stiffer directions are learned, and softer ones stay near zero. The markers are the two directions
    of the picture, and their heights add up to the number of parameters *in use*.

    The two are alike but not equal. Descent always gets a little further, by up to a fifth of the way
    when its steps are small.
    """,
    (
        "Slide τ from 1 to 1000, and watch the threshold sweep from stiff to soft.",
        "Halve η and double τ. What changes?",
    ),
    (
        Equation(
            "5.197",
            "After τ steps, each coordinate has come this share of the way. The book writes ρ for the rate "
            "and η for the eigenvalues.",
            r"w_j^{(\tau)} = \bigl\{1 - (1 - \eta\lambda_j)^\tau\bigr\}\, w_j^\star",
            descent_shares,
            now=r"\text{the shares add up to } <<by_stopping>>",
        ),
        Equation(
            "3.91",
            "Decay leaves it at this share. The sum of the shares is the effective number of parameters.",
            r"w_j = \frac{\lambda_j}{\lambda_j + \lambda}\, w_j^\star, \qquad "
            r"\gamma = \sum_j \frac{\lambda_j}{\lambda_j + \lambda}",
            decay_shares,
            now=r"\gamma = <<by_decay>>",
        ),
        MATCHING,
    ),
)

show(
    LESSON,
    sizes=SIZES,
    starts=STARTS,
    consistency=CONSISTENCY,
    priors=PRIORS,
    stopping=STOPPING,
    valley=VALLEY,
)
