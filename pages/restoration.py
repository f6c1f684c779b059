from basins.lessons.restoration import LESSON
from basins.page import Equation, Notes, show
from engine.spins import probability_up
from engine.spins.graph_cut import graph_cut
from engine.spins.image_field import (
    denoising_field,
    iterated_conditional_modes,
    label_log_odds,
    matched_trust,
    running_marginals,
    segmentation_field,
)

ENERGY = Equation(
    "8.42, 8.43",
    "Hidden pixels x and observed pixels y are ±1. Each pair of neighbours counts once.",
    r"E(\mathbf x, \mathbf y) = h \sum_i x_i - \beta \sum_{\{i, j\}} x_i x_j - \eta \sum_i x_i y_i, "
    r"\qquad p(\mathbf x, \mathbf y) \propto e^{-E}",
    denoising_field,
    now=r"h = <<bias>>, \quad \beta = <<beta>>, \quad \eta = <<eta>>",
)
SAMPLING = Equation(
    "",
    "A pixel needs only its four neighbours and its own observation. Gibbs sampling uses T = 1.",
    r"p(x_i = +1 \mid \text{the rest}) = \sigma(2 f_i / T), \qquad "
    r"f_i = \beta \sum_{j \sim i} x_j + \eta y_i - h",
    probability_up,
    erratum=r"Notes written for 0/1 units have $\sigma(f_i/T)$. With ±1 units that samples at twice the temperature.",
)
CUT = Equation(
    "",
    "Up to a constant, the energy is twice the capacity of a cut, if no coupling is negative. Here θ is a "
    "pixel's own part of its field.",
    r"\tfrac12 E(\mathbf x) = \text{const} + \sum_{x_i \ne x_j} \beta_{ij} + \sum_{x_i \theta_i < 0} |\theta_i|",
    graph_cut,
    now=r"E_\text{min} = <<cut_energy>>",
)

DENOISE = Notes(
    """
    Each pixel is a unit of a Boltzmann machine, joined to its four neighbours and pulled towards
    what was observed there. Pictures of low energy are smooth and close to the data.

    All three moving methods start from the noisy picture and scan it row by row. **ICM** gives each
    pixel its better value, as a Hopfield network would, and stops in the first local minimum.
    **Gibbs sampling** draws from the posterior, and never settles. **Annealing** starts hotter than
    that and cools to zero.

    Because neighbours only ever attract, the true minimum can be found as a maximum flow. That
    **graph cut** is the yardstick for the optimisers. The clean picture is the yardstick for the model.

    Draw on the clean picture, or damage the noisy one. Shift or the right button erases.
    """,
    (
        "Rewind and play. Which wrong pixels survive ICM's first sweep, and why can't it remove them?",
        "Raise η past 4β, so that the data outvote all four neighbours. What does the cut return?",
        "Scribble across a letter. Then choose Tear out, and do the same. Which is easier to repair?",
    ),
    (
        ENERGY,
        Equation(
            "",
            "Iterated conditional modes: the Gibbs update at T = 0.",
            r"x_i \leftarrow \operatorname{sign}\Bigl(\beta \sum_{j \sim i} x_j + \eta y_i - h\Bigr)",
            iterated_conditional_modes,
            now=r"E = <<icm_energy>>",
            erratum="The first printing's caption to Fig. 8.30 says conditional “models”. They are modes.",
        ),
        SAMPLING,
        CUT,
    ),
)

MARGINALS = Notes(
    """
    The lowest energy gives one picture and no hint of doubt. The posterior gives a probability for
    every picture, and Gibbs sampling visits them in proportion. Averaged, the samples say how
    probable it is that each pixel is ink. The first fifth of the sweeps are left out.

    The chart checks those probabilities against the clean picture. It groups the pixels by their
    marginal, and asks how many in each group are really ink. An honest model lies on the diagonal.

    The graph cut gives the most probable *picture*. Taking p > ½ gives the most probable value of
    each *pixel*, which makes the fewest expected mistakes. With a strong coupling the sampler moves
    boundaries slowly, and so short a run understates the doubt.
    """,
    (
        "Raise the noise with η held still, then press Match η. How close to the diagonal do the points come?",
        "Tear out a large patch across an outline. Where does the doubt go?",
    ),
    (
        ENERGY,
        Equation(
            "",
            "The marginal, as an average over S samples of each pixel's conditional probability.",
            r"p(x_i = +1 \mid \mathbf y) \simeq \frac1S \sum_s \sigma\bigl(2 f_i(\mathbf x^{(s)})\bigr)",
            running_marginals,
        ),
        Equation(
            "",
            "η is a statement about the noise: that pixels flip with probability ε.",
            r"\eta = \tfrac12 \ln \frac{1 - \varepsilon}{\varepsilon}",
            matched_trust,
            now=r"\varepsilon = <<noise>>, \quad \eta = <<matched>>",
            erratum="Section 8.3.3 pairs η = 2.1 with 10% noise. The value that matches is 1.10.",
        ),
    ),
)

SEGMENT = Notes(
    """
    The same field can label pixels as object (drawn as ink) or ground. The **blue** and **orange**
    hints do two jobs. Their labels are clamped, and a Gaussian fitted to each one's grey levels
    says how every other pixel leans.

    *Alone* shows that leaning with no help from the neighbours, and is where the three moving methods
    start. The marginals average the whole Gibbs run. Until you paint, the hints are placed deep
    inside each region.

    A photograph of your own has no true labels to score against. There it helps to raise the
    respect for edges, which makes boundaries cheap where the grey level jumps.
    """,
    (
        "Wipe the hints, and give one dab of each kind. How small can they be?",
        "Lower η to 0, so that only the hints are left. What shape does the cut take?",
        "Paint a ground hint on a petal. How far does the mistake spread?",
    ),
    (
        Equation(
            "8.42",
            "The log odds of a pixel's grey level g take the place of its observation.",
            r"E(\mathbf x) = -\sum_{\{i, j\}} \beta_{ij} x_i x_j - \frac\eta2 \sum_i x_i \ell_i, \qquad "
            r"\beta_{ij} = \beta \exp\Bigl(-k \frac{(g_i - g_j)^2}{\langle (g_i - g_j)^2 \rangle}\Bigr)",
            segmentation_field,
            now=r"\beta = <<beta>>, \quad \eta = <<eta>>, \quad k = <<edges>>",
        ),
        Equation(
            "",
            "Each label's Gaussian is fitted to its hints. With few hints, the two variances are drawn together.",
            r"\ell_i = \ln \frac{\mathcal N(g_i \mid \mu_+, \sigma_+^2)}{\mathcal N(g_i \mid \mu_-, \sigma_-^2)}",
            label_log_odds,
        ),
        CUT,
    ),
)

show(LESSON, denoise=DENOISE, marginals=MARGINALS, segment=SEGMENT)
