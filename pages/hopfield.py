from basins.lessons.hopfield import LESSON
from basins.page import Equation, Notes, show
from engine.spins import SpinModel
from engine.spins.attractors import ring_twist, successors
from engine.spins.capacity import order_parameters
from engine.spins.dense_memory import dense_capacity, dense_energy
from engine.spins.mean_field import bit_error, cold_retrieval, glass_temperature, retrieval
from engine.spins.recall import descend_by_flips, identify, overlaps
from engine.spins.storage import hebb, pseudo_inverse, storkey

HEBB = Equation(
    "",
    "Hebb's rule: two units are joined by how often they agree in the patterns.",
    r"J_{ij} = \frac1N \sum_{\mu=1}^{P} \xi_i^\mu \xi_j^\mu, \qquad J_{ii} = 0",
    hebb,
    erratum="Some notes multiply 0/1 values, which gives no negative weights. Use ±1. Nor are the "
    "weights chosen by hand: they are computed once, from the patterns.",
)
ENERGY = Equation(
    "",
    "The energy. With symmetric weights, a flip that follows the field lowers it.",
    r"E = -\tfrac12 \sum_{i,j} J_{ij} s_i s_j - \sum_i \theta_i s_i, \qquad \Delta E = -2 |h_i|",
    SpinModel.energy,
    now=r"E = <<energy>>",
)

RECALL = Notes(
    """
    Each of the 256 cells is a unit, +1 or −1, joined to every other. The weights are set once, so
    that each stored pattern lies at the bottom of a valley of the energy. Recall starts from the cue
    and lets units take the sign of their field. Every flip goes downhill, so it must stop, and the
    cues that stop at one memory are its **basin**.

    A sweep visits every unit once, in random order. The player skips the visits that change nothing.
    **Ties:** a unit whose field is exactly zero stays as it is.

    The end state is called a memory, an inverse or a mixture if its overlap with one is at least
    0.95. Hebb's rule needs patterns that are nearly orthogonal, as the first seven icons are.
    """,
    (
        "Slide the share flipped from 0 to 1. How close to one half can the cue get?",
        "Store more icons until the cat is lost, then change the rule.",
        "Paint a second picture over the cue. When does the network change its mind?",
    ),
    (
        Equation(
            "",
            "The update: one unit takes the sign of its field.",
            r"s_i \leftarrow \operatorname{sign}(h_i), \qquad h_i = \sum_j J_{ij} s_j",
            descend_by_flips,
        ),
        ENERGY,
        HEBB,
        Equation(
            "",
            "The overlap is 1 at a memory, −1 at its inverse, and near 0 for a stranger.",
            r"m_\mu = \frac1N \sum_i \xi_i^\mu s_i",
            overlaps,
            now=r"m = <<overlap>>",
        ),
        Equation(
            "",
            "A mixture is the majority vote of an odd number of memories or inverses.",
            r"s_i = \operatorname{sign}(\pm\xi_i^1 \pm \xi_i^2 \pm \xi_i^3)",
            identify,
            erratum="Spurious states do not need many patterns. One gives an inverse, and three give mixtures.",
        ),
    ),
)

WEIGHTS = Notes(
    """
    No pattern has a place of its own: all are spread over the same weights. Row *i* of the matrix,
    folded back into a square, shows what unit *i* asks of every other unit.

    Put the network in a stored pattern. Each unit's field is then that pattern's own vote plus
    **crosstalk** from the rest. If the patterns are unrelated the crosstalk mostly cancels. If they
    are alike it adds up, and the orange units flip. Storkey's rule subtracts an estimate of the
    crosstalk as each pattern arrives. The pseudo-inverse removes it exactly, but needs all the patterns at once.
    """,
    (
        "Store one pattern and slide through the units. Why are there only two pictures?",
        "Paint one icon until it resembles its neighbour, and watch for orange.",
        "Store sixteen letters under each rule in turn.",
    ),
    (
        HEBB,
        Equation(
            "",
            "Storkey's rule, for each new pattern.",
            r"\Delta J_{ij} = \frac1N (\xi_i \xi_j - \xi_i h_{ji} - h_{ij} \xi_j), \qquad "
            r"h_{ij} = \sum_{k \ne i, j} J_{ik} \xi_k",
            storkey,
        ),
        Equation(
            "",
            "The pseudo-inverse rule is Hebb's, corrected by the patterns' overlaps C.",
            r"J_{ij} = \frac1N \sum_{\mu,\nu} \xi_i^\mu (\mathbf C^{-1})_{\mu\nu} \xi_j^\nu, \qquad "
            r"C_{\mu\nu} = \frac1N \sum_i \xi_i^\mu \xi_i^\nu",
            pseudo_inverse,
        ),
    ),
)

BLACKBOARD = Notes(
    """
    Every state is drawn at the height of its energy, with an arrow to the state that follows it.
    Left and right mean nothing: they only keep the basins apart. So that each state has one arrow,
    the unit that disagrees most with its field goes first. A field of zero changes nothing.

    With symmetric weights and one flip at a time, every arrow points down, so there can be no cycle.
    Both conditions are needed. Updating all units at once allows cycles of two states, and
    asymmetric weights allow longer ones.
    """,
    (
        "Work out the next flip from the weights before you press Step forward.",
        "Raise the asymmetry slowly. Which fixed points go first?",
        "Type 0 for both biases. Why does every state now have a twin at the same height?",
    ),
    (
        Equation(
            "",
            "A unit's field is the weighted vote of the others, plus its bias.",
            r"h_i = \sum_j J_{ij} s_j + \theta_i",
            SpinModel.field,
            now=r"h_1 = <<field>>",
        ),
        ENERGY,
        Equation(
            "",
            "The arrows: the most contrary unit flips, if any is contrary.",
            r"i = \arg\min_k s_k h_k, \qquad s_i \leftarrow -s_i \ \text{ if } s_i h_i < 0",
            successors,
        ),
        Equation(
            "",
            "The asymmetry changes the fields and leaves the energy alone.",
            r"\mathbf J \leftarrow \mathbf J + a \mathbf A, \qquad \mathbf A^\mathsf T = -\mathbf A, "
            r"\qquad \mathbf s^\mathsf T \mathbf A \mathbf s = 0",
            ring_twist,
            now=r"a = <<twist>>",
        ),
    ),
)

CAPACITY = Notes(
    """
    At each load a network stores P patterns, starts on twenty of them, and settles. One pattern is
    a picture so that you can see it; to the weights it is as random as the rest.

    A stored unit gets a vote of 1 from its own pattern and crosstalk of variance α from the others.
    At α = 0.138 only 0.36% of units are outvoted at first. But those flips add to the crosstalk, and
    beyond that load the errors feed on themselves.

    The number 0.138 is for Hebb's rule, random patterns and N → ∞. These networks fail later and
    more gently: with 1000 units, half of the recalls fail near 0.16. After the fall some overlap
    remains, because descent sticks before it has forgotten everything.
    """,
    (
        "Slide the load across the cliff, watching the histogram's tail cross zero.",
        "Compare 144 units with 1024. Which cliff is steeper?",
        "Flip 30% of each cue. Basins shrink well before the memories themselves go.",
    ),
    (
        Equation(
            "",
            "The share of stored units that crosstalk overturns in the first step.",
            r"P_\text{error} = \tfrac12 \operatorname{erfc} \frac{1}{\sqrt{2\alpha}}",
            bit_error,
            now=r"P_\text{error} = <<bit_theory>>, \quad \text{counted } <<bit_error>>",
        ),
        Equation(
            "",
            "Where the errors end (Amit, Gutfreund and Sompolinsky). Past α = 0.138 only m = 0 is left.",
            r"m = \operatorname{erf} y, \qquad "
            r"\sqrt{2\alpha} = \frac{\operatorname{erf} y}{y} - \frac{2}{\sqrt\pi} e^{-y^2}",
            cold_retrieval,
            now=r"m = <<theory>>",
        ),
    ),
)

PHASES = Notes(
    """
    At temperature T a unit follows its field only with probability σ(2h/T). Each cell starts Hebb's
    network on up to four of its memories, runs 40 sweeps, and measures the second half. **Blue**
    cells stayed near the memory. **Orange** cells froze into something else. Blank cells melted.

    The green lines are mean-field theory, for N → ∞ and unlimited time. Memories are stable below the
    solid line, but are the deepest states only below the dotted one, which ends near α = 0.05.
    Between the two, slow cooling from a high temperature would find a spin glass, not a memory.

    The simulation is small and brief, so blue spills over the solid line, and the glass fades out
    well below its own. The theory is the replica-symmetric one, which is slightly off near T = 0.
    """,
    (
        "Raise the temperature at a light load. Does the overlap fade, or fall off a cliff?",
        "Drag the dot along the solid line, a little to each side, and play each run.",
    ),
    (
        Equation(
            "",
            "Mean-field theory: each unit feels its memory, plus Gaussian crosstalk z.",
            r"m = \Bigl\langle \tanh \frac{m + \sqrt{\alpha r}\, z}{T} \Bigr\rangle, \qquad "
            r"r = \frac{q}{\{1 - (1 - q)/T\}^2}",
            retrieval,
            now=r"m = <<theory>>, \quad \text{simulated } <<overlap>>",
        ),
        Equation(
            "",
            "How frozen the units are, whatever they are frozen into.",
            r"q = \frac1N \sum_i \langle s_i \rangle^2",
            order_parameters,
            now=r"q = <<frozen>>",
        ),
        Equation("", "The glass melts here.", r"T_g = 1 + \sqrt\alpha", glass_temperature),
    ),
)

DENSE = Notes(
    """
    Hebb's energy is minus the sum of the squared overlaps. Replace the square by a higher power, and
    the nearest pattern counts for far more than all the distant ones together. Capacity then grows
    as a power of N, and with an exponential it grows exponentially: the *modern* Hopfield network,
    whose continuous form is the attention step of a transformer.

    Nothing is free. The three classical rules squeeze any number of patterns into one N × N matrix.
    The dense memory keeps every pattern, so its storage and its work grow with P.

    The green line is the load up to which a perfect cue keeps every unit. It is a rough limit, and
    damaged cues can fail before it.
    """,
    (
        "Slide the number of patterns up. In what order do the rules fail?",
        "Choose x². Which classical curve does the dense one now follow?",
        "Flip nothing. Why does the pseudo-inverse now look perfect even beyond P = N?",
    ),
    (
        Equation(
            "",
            "The dense energy (Krotov and Hopfield). A unit flips if that lowers it.",
            r"E = -\sum_\mu F(\boldsymbol\xi^\mu \cdot \mathbf s), \qquad F(x) = x^n \ \text{ or } \ e^x",
            dense_energy,
        ),
        Equation(
            "",
            "Patterns stored without error. For the exponential it is about $2^{N/2}$.",
            r"P_\text{max} \approx \frac{N^{n-1}}{2\,(2n - 3)!!\, \ln N}",
            dense_capacity,
            now=r"P_\text{max} \approx <<limit>>",
        ),
    ),
)

show(
    LESSON,
    recall=RECALL,
    weights=WEIGHTS,
    blackboard=BLACKBOARD,
    capacity=CAPACITY,
    phases=PHASES,
    dense=DENSE,
)
