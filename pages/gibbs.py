from basins.lessons.gibbs import LESSON
from basins.page import Equation, Notes, show
from engine.spins import SpinModel, boltzmann_distribution, probability_up, total_variation
from engine.spins.binary import binary_energy, probability_on
from engine.spins.exact import conditional_from_joint
from engine.spins.ising import checkerboard
from engine.spins.onsager import onsager_energy, onsager_magnetisation
from engine.spins.transitions import mixing_time, sweep_matrix, synchronous_law

ENERGY = Equation(
    "",
    "The energy of 0/1 units. The weights are symmetric, and no unit feeds itself.",
    r"E(\mathbf x) = -\tfrac12 \mathbf x^\mathsf T \mathbf W \mathbf x - \mathbf b^\mathsf T \mathbf x",
    binary_energy,
)
BOLTZMANN = Equation(
    "8.41",
    "The Boltzmann distribution, here with a temperature. Z is a sum over all states.",
    r"P(\mathbf x) = \frac1Z \exp\{-E(\mathbf x) / T\}",
    boltzmann_distribution,
    erratum="Cooling does not produce it. Every fixed T above zero has its own, and cooling only "
    "moves it towards the lowest energies.",
)
SPIN_RULE = Equation(
    "",
    "For ±1 units a flip is a step of 2, so the energy gap is twice the field.",
    r"p(s_i = +1 \mid \text{rest}) = \sigma(2 h_i / T), \qquad h_i = \sum_j J_{ij} s_j + \theta_i",
    probability_up,
    erratum=r"$\sigma(h/T)$ on ±1 units samples at $2T$. The rule is $\sigma(2h/T)$.",
)
ONSAGER = (
    Equation(
        "",
        "Onsager's energy for each spin. K is the complete elliptic integral of the first kind.",
        r"\frac EN = -\coth\tfrac2T \Bigl[1 + \tfrac2\pi \bigl(2\tanh^2\tfrac2T - 1\bigr) K(\kappa)\Bigr], "
        r"\qquad \kappa = \frac{2\sinh(2/T)}{\cosh^2(2/T)}",
        onsager_energy,
        now=r"E/N = <<exact_energy>>",
    ),
    Equation(
        "",
        "The magnetisation below the critical temperature, which Onsager announced and Yang derived.",
        r"|m| = \bigl(1 - \sinh^{-4}\tfrac2T\bigr)^{1/8}, \qquad T_c = \frac{2}{\ln(1 + \sqrt2)} = 2.269",
        onsager_magnetisation,
        now=r"|m| = <<exact_magnetisation>>",
    ),
)

UPDATE = Notes(
    """
    A Boltzmann machine gives every state of its units an energy, and low energy means high
    probability. Computing any one probability needs Z, a sum over all 2ᴺ states.

    The odds between two states need no Z. If they differ in one unit, every term of the energy
    cancels except those that touch it. So the unit looks at its **neighbours**, adds up its field,
    and tosses a coin weighted by the sigmoid.

    The **green** bars take the long way and list every state. The two that agree with the other
    units give exactly the same p₁. Drawing each variable in turn from its true conditional
    distribution is Gibbs sampling (section 11.3).

    Drag a weight or a unit up or down to change the weight or the bias. To join two units, drag up or
    down from where their link would be. Shift-click flips a unit, or removes a weight.
    """,
    (
        "Shift-click a unit that is not a neighbour. Both marked bars change. Does p₁?",
        "Drag the picked unit's bias until its field is zero. Does the temperature still matter?",
        "Press *Next unit* twenty times when hot, and again when cold. How often does a unit change?",
    ),
    (
        ENERGY,
        BOLTZMANN,
        Equation(
            "",
            "The update for 0/1 units. The field is the energy that turning on saves.",
            r"p_1 = \sigma(y_i / T), \qquad y_i = \sum_j w_{ij} x_j + b_i = E_\text{off} - E_\text{on}",
            probability_on,
            now=r"p_1 = \sigma(<<gap>> / <<temperature>>) = <<p1>>",
            erratum="p₁ is ½ at y = 0, not at a moderate y, and it reaches 1 only in the limit.",
        ),
        Equation(
            "",
            "The same number, from the joint distribution.",
            r"p_1 = \frac{P(x_i = 1, \text{rest})}{P(x_i = 0, \text{rest}) + P(x_i = 1, \text{rest})}",
            conditional_from_joint,
            now=r"p_1 = <<p1_joint>>",
        ),
        SPIN_RULE,
    ),
)

VISITS = Notes(
    """
    One chain updates its units in turn, and its state is noted after every sweep. The **blue**
    bars are the share of sweeps spent in each state, and the **green** ones the exact Boltzmann
    probabilities.

    An update redraws one unit from its true conditional distribution. If the state was a fair
    sample before, it is one afterwards. Above T = 0 every state can be reached, so the chain can
    settle nowhere else.

    That argument needs the other units to hold still. When all move at once, each answers
    neighbours that are no longer there, and the chain settles on a different distribution.
    """,
    (
        "Drag the temperature from 10 down to 0.1. Where does the histogram stop keeping up?",
        "Drag a weight until one state takes half of the visits.",
        "Update all at once, and raise the temperature. Why does the error fade?",
    ),
    (
        BOLTZMANN,
        Equation(
            "",
            "The total variation distance: the share of visits that would have to be moved.",
            r"d = \tfrac12 \sum_{\mathbf x} \bigl|\hat P(\mathbf x) - P(\mathbf x)\bigr|",
            total_variation,
            now=r"d = <<distance>>",
        ),
        Equation(
            "",
            "Where updating all ±1 units at once settles.",
            r"P_\text{at once}(\mathbf s) \propto "
            r"\exp(\boldsymbol\theta^\mathsf T \mathbf s / T) \prod_i \cosh(h_i / T)",
            synchronous_law,
        ),
        SPIN_RULE,
    ),
)

FORGETTING = Notes(
    """
    Half of these chains start in the state of lowest energy, and half in its opposite. Each row
    follows one, coloured by the share of its units that match the lowest state. The start is
    forgotten once the upper and lower halves look alike.

    The machine is small enough to write down the chance of going from any state to any other in a
    sweep. Powers of that matrix give the **green** curves with no sampling at all, even where a
    real chain would need a billion sweeps.

    To leave a valley, units must turn against their fields several times running. The chance of
    that falls exponentially as the machine cools. Weights edited in the other views apply here too.
    """,
    (
        "Halve the temperature from 0.8 to 0.4, and again to 0.2. What happens to the wait?",
        "Choose *All agree*, and add units one by one. Why does the barrier grow?",
    ),
    (
        Equation(
            "11.38",
            "One sweep moves the distribution over states by a transition matrix M.",
            r"p_{n+1}(\mathbf x') = \sum_{\mathbf x} p_n(\mathbf x)\, M(\mathbf x, \mathbf x')",
            sweep_matrix,
        ),
        Equation(
            "",
            "The mixing time: when even the worst start is within ¼ of the Boltzmann distribution.",
            r"n_\text{mix} = \min\bigl\{n : \max_{\mathbf x}\, "
            r"d\bigl(M^n(\mathbf x, \cdot), P\bigr) \le \tfrac14\bigr\}",
            mixing_time,
            now=r"n_\text{mix} = <<mixing_time>>",
        ),
    ),
)

CODINGS = Notes(
    """
    Boltzmann machines are usually written with units that are 0 or 1, and Hopfield networks and
    magnets with −1 or +1. They are the same models. Substituting s = 2x − 1 turns one energy into
    the other plus a constant, and a constant cancels against Z.

    Two things change on the way: the weights and biases, and a factor of 2 in the update rule.
    Missing either gives a sampler that runs without complaint and converges to the wrong answer.
    The wide bars come from the left table's energy and the narrow bars from the right table's.
    """,
    (
        "Change one weight on the left. Which three numbers change on the right?",
        "Choose *All agree*. The ±1 biases are zero, so why are the 0/1 biases negative?",
        "Leave out the 2, and look for a temperature at which it does no harm.",
    ),
    (
        ENERGY,
        Equation(
            "",
            "The exact conversion.",
            r"s_i = 2 x_i - 1, \qquad w_{ij} = 4 J_{ij}, \qquad b_i = 2\theta_i - 2 \sum_j J_{ij}",
            SpinModel.to_binary,
            now=r"E(\mathbf s) - E(\mathbf x) = <<offset>>",
            erratum="The weights do not carry over as they are, and neither do the biases.",
        ),
        SPIN_RULE,
    ),
)

LATTICE = Notes(
    """
    The same update, on up to 65,536 units. Each is joined with weight 1 to its four neighbours, and
    the edges wrap round. This is the Ising model of a magnet, and the prior that image restoration
    uses.

    Colour the lattice like a chessboard, and no square has a neighbour of its own colour. So all
    the black squares can be updated at once and then all the white, and it is still exact Gibbs
    sampling.

    While it plays, the sliders act on the lattice as it stands, and the link records every move.
    Before that, they rerun it from the start with the same coin tosses. The **green** curves are
    the equilibrium of an infinite lattice with no field.
    """,
    (
        "Press play, heat to 4, then cool slowly through 2.27. Repeat, but cool in one jump.",
        "At T = 1.5, plot against the field and push it against the spins. When do they give way?",
        "Just above 2.27, try a field of 0.02. Then try the same field at T = 4.",
    ),
    (
        Equation(
            "",
            "The energy, with each pair of neighbours counted once, and the update that follows.",
            r"E = -\sum_{\{i, j\}} s_i s_j - \theta \sum_i s_i, \qquad "
            r"p(s_i = +1 \mid \text{rest}) = \sigma\Bigl(\tfrac2T \bigl(\textstyle\sum_j s_j + \theta\bigr)\Bigr)",
            checkerboard,
            now=r"E/N = <<energy>>, \quad m = <<magnetisation>>",
        ),
        *ONSAGER,
    ),
)

AVERAGES = Notes(
    """
    Nobody can list the states of a large lattice, but Onsager found the sum over them in closed
    form in 1944. That makes it a rare test of a sampler on thousands of units. Each **blue** point
    is the average over one run at a fixed temperature.

    Away from the critical point the two agree closely. Near it, the islands would be larger than
    the lattice, and the chain forgets slowly, so the points are both biased and noisy. The errors
    quoted leave out temperatures within 0.25 of it.

    The plot shows |m| because up and down are equally likely: the true mean of m is zero.
    """,
    (
        "Step the lattice from 4 × 4 to 256 × 256. How does |m| above the transition shrink?",
        "Cut the sweeps to 10. Which points go wrong first, and in which direction?",
    ),
    ONSAGER,
)

show(
    LESSON,
    update=UPDATE,
    visits=VISITS,
    forgetting=FORGETTING,
    codings=CODINGS,
    lattice=LATTICE,
    onsager=AVERAGES,
)
