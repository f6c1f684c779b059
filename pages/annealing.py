from basins.lessons.annealing import LESSON
from basins.page import Equation, Notes, show
from engine.spins import boltzmann_distribution
from engine.spins.annealing import anneal, easiest_flips, flip_probability, free_energy_between
from engine.spins.max_cut import Graph, best_cut, cut_bound, planted_torus
from engine.spins.mean_field import mixture_melting_point
from engine.spins.recall import identify
from engine.spins.schedules import geometric, logarithmic

FLIP = Equation(
    "",
    "The only change from Hopfield's network: a visited unit flips by chance.",
    r"p(\text{flip}) = \sigma\Bigl(-\frac{\Delta E}{T}\Bigr), \qquad \Delta E = 2 s_i h_i, \qquad "
    r"p(s_i = +1) = \sigma\Bigl(\frac{2 h_i}{T}\Bigr)",
    flip_probability,
    now=r"p = <<uphill>> \text{ for } \Delta E = 1 \text{ at } T = <<temperature>>",
    erratum=r"$\sigma(h/T)$ is for 0/1 units. With ±1 units it is $\sigma(2h/T)$; dropping the 2 doubles T.",
)
BOLTZMANN = Equation(
    "",
    "Held at one temperature for long enough, the network visits states in these proportions.",
    r"P(\mathbf s) \propto \exp\{-E(\mathbf s)/T\}",
    boltzmann_distribution,
    erratum="Cooling does not produce this law. Each fixed T has its own, and cooling moves it towards the minima.",
)
MELTING = Equation(
    "",
    "Mean-field theory for a few unrelated patterns under Hebb's rule. Small networks give way sooner.",
    r"T_\text{mixture of three} = 0.46, \qquad T_\text{memory} = 1",
    mixture_melting_point,
)
CUT = Equation(
    "",
    "Max-cut is an energy: each edge wants its two ends to differ.",
    r"E = \sum_{(i,j)} w_{ij} s_i s_j, \qquad \text{cut} = \tfrac12 \Bigl(\sum_{(i,j)} w_{ij} - E\Bigr)",
    Graph.cut_at,
)

ESCAPE = Notes(
    """
    Both networks have the same weights and the same start: a noisy majority vote of three memories.
    Hopfield's rule only goes downhill, so it cleans up the noise and stops in the **mixture**. The
    Boltzmann machine sometimes flips uphill, the more often the hotter it is.

    Heat shakes a shallow valley empty before a deep one. Between T = 0.46 and T = 1 the mixture
    melts and the memories do not, so one of the three takes over. Cooling then sharpens it. Every
    schedule is followed by plain descent, so both sides end in a local minimum.

    Inked cells are +1. The green temperatures are theory for a huge network with a few unrelated
    patterns. With only 256 units, chance frees the mixture from about T = 0.3.
    """,
    (
        "Slide the start temperature down until the mixture survives, then up until inverses appear.",
        "Cool in three sweeps. Is being hot enough, or does melting take time?",
        "Set the start below the end, so that the machine is heated instead. Does it still escape?",
    ),
    (
        FLIP,
        BOLTZMANN,
        MELTING,
        Equation(
            "",
            "The schedules. All but the first reach the end temperature at the last sweep.",
            r"T_k = T_0, \qquad T_0 - ck, \qquad T_0\, r^k, \qquad \frac{T_0}{1 + a \ln(1 + k)}",
            logarithmic,
            now=r"T_0 = <<hot>>",
            erratum="Annealing is not sure to find the lowest state. The proof needs cooling as slow as c / ln k.",
        ),
    ),
)

THERMOSTAT = Notes(
    """
    There is no schedule here but yours. Press Play and the machine runs for as long as you like; the
    slider sets the temperature from the sweep on show. You can pause, rewind through the last few
    hundred sweeps, and take another path from there. The link keeps that stretch, with your moves.

    The state depends on its history and not only on the temperature. At T = 0.1 a mixture, any
    memory and any inverse can all last for as long as you care to watch.
    """,
    (
        "Warm it slowly. At what temperature does one overlap break away from the other two?",
        "Hold it just under 1, and watch the memory fade, wander and change.",
        "Melt it, then drop straight to 0. How often do you get a mixture back?",
    ),
    (FLIP, MELTING),
)

BARRIER = Notes(
    """
    The path begins where descent stopped and ends where annealing did, or at the nearest other
    memory if they agree. It flips the units in which the two differ, cheapest first. Every point on
    the **blue** curve is a real state, and the first steps are all uphill.

    A climb of 12 at T = 0.5 sounds hopeless, since exp(−24) is under 10⁻¹⁰. But there is one way
    to flip none of 64 units, and over 10¹⁷ ways to flip 25 of them. The **dashed** curve takes
    that entropy off the mean energy. Heat does not so much jump the barrier as remove it.

    Only states between the two ends are counted. In a real run the other units flicker too, so this
    curve's barrier does not vanish at exactly the melting point of 0.46.
    """,
    (
        "Raise the temperature until the dashed curve runs downhill from the start.",
        "Play the path. Does the summit look more like the mixture or the memory?",
    ),
    (
        Equation(
            "",
            "The cost of each flip along the path.",
            r"\Delta E = 2 s_i h_i",
            easiest_flips,
            now=r"\max E - E_0 = <<barrier>>",
        ),
        Equation(
            "",
            "The free energy of having flipped k of the n units, whichever they are.",
            r"F_k = \langle E \rangle_k - T \ln \binom nk",
            free_energy_between,
            now=r"\text{barrier } <<free_barrier>> \text{ at } T = <<warmth>>",
        ),
    ),
)

MANY_RUNS = Notes(
    """
    One run is an anecdote. Here both methods get the same hundred damaged mixtures, and the same
    hundred damaged cues. *Spurious* is a mixture or anything else that nobody stored; *any memory*
    counts inverses, which are just as deep.

    Annealing looks for a low energy, and all memories are about equally low. Only the starting state
    says which was wanted, and heat erodes exactly that. So annealing is better at reaching **a**
    memory, and no better, or worse, at reaching **the** memory. Each point of the curves is 40 runs.
    """,
    (
        "Find the start temperatures that leave the mixture and still keep the cue.",
        "Flip only 25% of the cue. How much wider is that window now?",
        "Store twelve patterns. Does annealing still find memories?",
    ),
    (
        Equation(
            "",
            "A run: one sweep at each temperature, then descent.",
            r"T_0, T_1, \dots, T_{K-1}, 0, 0, \dots",
            anneal,
            erratum="Annealing need not improve recall. Mild heat removes mixtures; strong heat erases the cue.",
        ),
        Equation(
            "",
            "A run has ended on a memory if its overlap is this large.",
            r"\Bigl|\frac1N \sum_i \xi_i^\mu s_i\Bigr| \ge 0.95",
            identify,
        ),
    ),
)

MAX_CUT = Notes(
    """
    Every edge wants its ends on different sides, but round an odd loop they cannot all have that.
    Such **frustration** makes many valleys of nearly equal depth, with no single temperature that
    empties all the poor ones and spares the best.

    A quench stops in the first valley. A constant temperature is either too cold to move or too hot
    to stay. Slow cooling passes through every temperature, including the useful ones. All three end
    with descent, and are judged on their last state against the optimum found by trying every split.

    The pale bar is the best of six constant temperatures, picked with hindsight. On a graph this
    small it comes close to cooling and sometimes wins; cooling needs no such tuning. Restarting a
    quench many times would also do well here. On the large graphs cooling leads on average.
    """,
    (
        "Slide the length from 1 to 500. Which bars grow?",
        "Tune the constant temperature by hand, then take a new seed. Is it still the best?",
    ),
    (
        CUT,
        Equation(
            "",
            "The truth, by trying every split.",
            r"\max_{\mathbf s \in \{\pm1\}^N} \text{cut}(\mathbf s)",
            best_cut,
            now=r"\text{best} = <<best>>",
        ),
        Equation(
            "", "Geometric cooling.", r"T_k = T_0\, r^k", geometric, now=r"T = <<temperature>>"
        ),
    ),
)

LARGE_GRAPHS = Notes(
    """
    A thousand nodes have more splits than could ever be tried, yet a sweep costs only as much as
    there are edges. The first graph is a frustrated grid, built backwards from its answer, so the
    optimum is known and you can see how near each method gets. Dark and light are the two sides.

    The other two are of the kinds in the Gset benchmark: a grid with weights of ±1, and a random
    graph. Their pictures show, for each node, how much of its edges' weight is on the wrong side of
    the cut. Temperatures are multiples of a node's typical field, so one range suits every graph.

    The constant temperature is a well-chosen one. On the grids it comes close, and can win a single run.
    """,
    (
        "Lower the start temperature until the picture breaks into patches.",
        "Choose 4096 nodes. How many sweeps does it take to lose the last wall?",
        "Under More settings, try Metropolis's rule, which takes every downhill flip. It cuts a few more edges on "
        "average, but single runs differ by more than that.",
    ),
    (
        CUT,
        Equation(
            "",
            "The planted graph: round alternate squares, three edges agree with the picture ξ and one does not.",
            r"w_{ij} = -c_{ij}\, \xi_i \xi_j, \qquad c = (2, 2, 2, -1)",
            planted_torus,
        ),
        Equation(
            "",
            "Where the optimum is unknown, letting s be any vector of the same length bounds it.",
            r"E = -\tfrac12 \mathbf s^\mathsf T \mathbf J \mathbf s \ge -\tfrac N2 \lambda_\text{max}(\mathbf J)",
            cut_bound,
        ),
    ),
)

show(
    LESSON,
    escape=ESCAPE,
    thermostat=THERMOSTAT,
    barrier=BARRIER,
    many_runs=MANY_RUNS,
    max_cut=MAX_CUT,
    large_graphs=LARGE_GRAPHS,
)
