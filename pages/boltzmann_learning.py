from basins.lessons.boltzmann_learning import LESSON
from basins.page import Equation, Notes, show
from engine.spins.boltzmann_learning import Divergence, Rule, second_phase, starting_weights
from engine.spins.boltzmann_machine import completion, equilibrium, sample_phase

DIVERGENCE = Equation(
    "1.113",
    "The divergence of the machine's distribution over the visible units from the data's.",
    r"\mathrm{KL} = \sum_{\mathbf v} p_\text{data}(\mathbf v) "
    r"\ln \frac{p_\text{data}(\mathbf v)}{P(\mathbf v)}",
    Divergence.phases,
    now=r"\mathrm{KL} = <<divergence>>",
)

PHASES = Notes(
    """
    The inputs (i) and outputs (o) are visible: the data says how often each pattern of them should
    appear. The hidden units (h) are the machine's own.

    In the **clamped** phase the visible units are held at data patterns while the hidden ones
    settle. In the **free** phase nothing is held, and the machine dreams. Each cell is the mean
    product of two units in that phase, and the diagonal holds each unit's own mean. A weight grows
    if its units agree more with the data than in the dreams, and shrinks if they agree less.

    That rule uses only the two units that a weight joins, yet it is the exact gradient of the KL
    divergence. This machine is small enough to list, so the divergence shown is exact even when
    the phases are sampled. Pairs that are not joined are left blank.
    """,
    (
        "Rewind and play. Which cells agree first, those of the visible units or of the hidden?",
        "Take away the hidden units. The two phases still come to agree, so why is the divergence not 0?",
        "Switch to 0/1 units, under *More settings*. How much larger a learning rate do they need?",
    ),
    (
        Equation(
            "",
            "Learning and unlearning, at T = 1. A bias is a weight from a unit that is always on.",
            r"\Delta w_{ij} = -\eta \frac{\partial\, \mathrm{KL}}{\partial w_{ij}} = \eta \bigl("
            r"\langle x_i x_j \rangle_\text{clamped} - \langle x_i x_j \rangle_\text{free}\bigr)",
            Rule.change,
            now=r"\langle\cdot\rangle_\text{clamped} = <<clamped>>, \quad "
            r"\langle\cdot\rangle_\text{free} = <<free>>, \quad \Delta w = <<change>>",
            erratum="The rule is not to raise w whenever both units are on. It takes averages at "
            "equilibrium, subtracts the free phase's, and learns the biases too.",
        ),
        DIVERGENCE,
        Equation(
            "",
            "A sampled phase: each of R runs cools for ten sweeps, and then ten are counted.",
            r"\langle x_i x_j \rangle \simeq \frac{1}{10 R} \sum_{r=1}^{R} \sum_{n=1}^{10} "
            r"x_i^{(r, n)} x_j^{(r, n)}",
            sample_phase,
        ),
        Equation(
            "",
            "The start from the data's correlations is Hebb's rule, on the V visible units.",
            r"J_{ij} = \frac1V \langle s_i s_j \rangle_\text{data}, \qquad s_i = \pm1",
            starting_weights,
            erratum="Products of 0/1 values can never give a negative weight. Use ±1 values, and convert.",
        ),
    ),
)

DREAMS = Notes(
    """
    The **green** bars are the data and the **blue** ones the machine, running free. Below are
    typical states of each phase, one to a column, sorted so that the two can be compared. Learning
    is done when nobody could tell from the visible rows which is which.

    Weights between visible units can match means and pairwise correlations, and nothing more.
    Summing over a hidden unit ties three or more visible units together, which is what XOR needs.

    Drag a bar to change the data. The others make room, and the machine is trained again from the
    same start. Your distribution carries over to the other views.
    """,
    (
        "Slide the hidden units from 0 to 4. Which bars could the machine not reach without them?",
        "Double-click a bar to make that pattern impossible. Does the machine ever quite agree?",
        "Choose the encoder, and read its code from the hidden rows.",
    ),
    (
        Equation(
            "",
            "What the machine dreams: the Boltzmann distribution, summed over the hidden units.",
            r"P(\mathbf v) = \frac1Z \sum_{\mathbf h} \exp\{-E(\mathbf v, \mathbf h)\}",
            equilibrium,
            erratum="The units are not just inputs and outputs. Without hidden ones, only first and "
            "second moments can be learned.",
        ),
        DIVERGENCE,
    ),
)

COMPLETION = Notes(
    """
    The machine has finished learning, and its weights are fixed. Clamp some visible units, let the
    rest run, and they sample the machine's distribution given what is clamped. The pale bars are
    that distribution by enumeration, and the solid blue ones count the states of a real chain.

    The weights have no direction, so "input" and "output" are only names. Clamp all the outputs,
    and the chart turns to the inputs. Patterns are written with 1 for on and 0 for off.

    At T = 1 the machine answers with the data's own uncertainty. Colder, it keeps to its best
    guess, but a chain may then freeze on a lesser one.
    """,
    (
        "Cool the machine. What happens to the second-best answer?",
        "Free one of the inputs. Is the answer a blend of the two rows of the table that remain?",
        "In the encoder, clamp two inputs on, which it has never seen. What does it reply?",
    ),
    (
        Equation(
            "",
            "Clamping is conditioning: the sum in Z runs only over the units left free.",
            r"P(\mathbf x_\text{free} \mid \mathbf x_\text{clamped}) = \frac{\exp\{-E(\mathbf x) / T\}}"
            r"{\sum_{\mathbf x'_\text{free}} \exp\{-E(\mathbf x'_\text{free}, \mathbf x_\text{clamped}) / T\}}",
            completion,
            now=r"P(<<answer>>) = <<confidence>>",
        ),
    ),
)

SHORTCUT = Notes(
    """
    A machine that only has to answer questions need not dream up the questions too. It may keep its
    inputs clamped while it unlearns, and it then descends the divergence of the outputs given the
    inputs. But they must be the **data's** inputs, as often as the data has them.

    A tempting shortcut is to feed in **random** inputs. If the data's inputs are uniform, that is the
    same thing. If not, the two phases differ even for a perfect machine, so learning never stops.
    Weights among the inputs grow for ever, which is harmless to the answers. But the other weights
    are bent towards cancelling the mismatch too, and that spoils them.

    Both machines start from the same weights. Starting a free phase from a random state and then
    letting every unit run is a different matter, and is correct.
    """,
    (
        "Slide the unevenness down to 1, and watch the orange bars meet the green.",
        "Raise the cycles. Does the shortcut's divergence recover? Does its largest weight settle?",
        "Choose the encoder, with an unevenness of 1. Why is the shortcut still wrong?",
    ),
    (
        Equation(
            "",
            "The true rule for the outputs given the inputs **u**.",
            r"\Delta w_{ij} = \eta \Bigl(\langle x_i x_j \rangle_\text{clamped} - \sum_{\mathbf u} "
            r"p_\text{data}(\mathbf u)\, \langle x_i x_j \rangle_{\mathbf u}\Bigr)",
            Divergence.value_and_gradient,
            now=r"\mathrm{KL} = <<proper>>",
        ),
        Equation(
            "",
            "The shortcut weights each of the U input patterns alike. This is its error.",
            r"\Delta w_{ij}^\text{shortcut} - \Delta w_{ij} = \eta \sum_{\mathbf u} "
            r"\Bigl(p_\text{data}(\mathbf u) - \frac1U\Bigr) \langle x_i x_j \rangle_{\mathbf u}",
            second_phase,
            now=r"\|\text{error}\| / \eta = <<departure>>",
            erratum="To unlearn, do not feed in random inputs. Let every unit run free, or clamp the "
            "data's inputs.",
        ),
    ),
)

show(LESSON, phases=PHASES, dreams=DREAMS, completion=COMPLETION, shortcut=SHORTCUT)
