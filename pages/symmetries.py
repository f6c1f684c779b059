from basins.lessons.symmetries import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.symmetries import (
    alignment,
    all_symmetries,
    barrier,
    symmetry_count,
    transform,
)

FLIPS = Notes(
    """
    The output is a sum over hidden units, so the units can stand in any order, provided that each
    takes all its weights along. That is a **swap**.

    tanh is an odd function. Negating the weights into a unit, its bias included, negates its output,
    and negating the weight out of it cancels that. That is a **flip**. Each node of the diagram is
    shaded with its output from x = −1 to 1, so a flip reverses its colours.

    The weights here are untrained: none of this depends on being at a minimum. "None" means that y
    changed by less than 10⁻¹², which is rounding error.
    """,
    (
        "Drag the arrangement slider from end to end. Which of the three pictures stands still?",
        "Choose logistic units, flip one, and work out the output's new bias before you look.",
        "With ReLU units, find the arrangements that keep the function. How many are there?",
    ),
    (
        Equation(
            "5.7",
            "Unit j enters the output through one term, which a flip leaves as it was.",
            r"y = w_0 + \sum_{j=1}^M w_j \tanh(w_{j1} x + w_{j0}), \qquad "
            r"w_j \tanh(a_j) = (-w_j) \tanh(-a_j)",
            transform,
            now=r"\|\Delta\mathbf w\| = <<moved>>, \quad \max_x |\Delta y| = <<change>>",
        ),
        Equation(
            "",
            "A flipped logistic unit leaves a constant over, which goes into the output's bias.",
            r"\sigma(-a) = 1 - \sigma(a), \qquad w_j\, \sigma(a_j) = w_j + (-w_j)\, \sigma(-a_j)",
            transform,
            erratum=r"Some notes flip logistic units as they would tanh. They also need $w_0 \to w_0 + w_j$.",
        ),
    ),
)

COPIES = Notes(
    """
    Each dot is the network's whole weight vector after some swaps and flips, projected onto a plane.
    The plane gives each place in the hidden layer its own spoke, which is why the dots form a rosette.
    Dots that overlap from one angle part at another.

    The count on the left does not come from the formula. Every arrangement is built, the different
    ones are counted, and all their functions are compared.

    So a minimum is never alone, and an error surface with a hidden layer repeats like a kaleidoscope.
    Training does not care which copy it finds. The evidence for a model does, since it adds up the
    posterior over all of them.
    """,
    (
        "Go from one hidden unit to five, and predict each count first.",
        "Slide unit B towards unit A, and watch the dots pair up. When does the count fall?",
    ),
    (
        Equation(
            "",
            "Section 5.1.1: M units can stand in M! orders, and each has two signs.",
            r"M!\; 2^M",
            symmetry_count,
            now=r"<<orders>> \times <<signs>> = <<formula>>",
            erratum="Some notes call these degrees of freedom. They are separate points, and add no dimension.",
        ),
        Equation(
            "",
            "Each arrangement is a permutation π and a sign for each place, applied to whole units.",
            r"(w_{j0}, w_{j1}, w_j) \to s_j\, (w_{\pi(j)0}, w_{\pi(j)1}, w_{\pi(j)}), \qquad s_j = \pm1",
            all_symmetries,
            now=r"\text{different: } <<distinct>>",
        ),
    ),
)

BARRIER = Notes(
    """
    A and B are one network trained twice, from different random starts. Both fit well, but the
    average of their weights does not: the first unit of A may be doing the job of B's third, or of its
    negative. The lower charts show units crossing over, and passing through zero, on the way.

    **Aligning** replaces B with whichever of its equivalents lies nearest to A. B's function and error
    do not change, yet the barrier usually shrinks or vanishes. Much of what looks like a landscape of
    many minima is a few minima, seen many times.

    Not always: two runs can find solutions that no symmetry relates. A barrier on the straight line
    also says nothing about curved paths round it. The error here includes the weight decay.
    """,
    (
        "Walk from A to B. Where is the orange function worst, and what are its units doing there?",
        "Press New seed until a barrier survives aligning. Do A and B have the same error?",
        "With one hidden unit, find a seed that has a barrier. What is the function halfway?",
    ),
    (
        Equation(
            "",
            "The barrier is the error's greatest rise above the chord between the two ends.",
            r"\max_s \bigl\{E\bigl((1 - s)\mathbf w_A + s\, \mathbf w_B\bigr) - (1 - s) E_A - s E_B\bigr\}",
            barrier,
            now=r"<<barrier>> \text{ as trained}, \quad <<aligned_barrier>> \text{ aligned}",
        ),
        Equation(
            "",
            "With each unit's weights as a vector **v**, the nearest equivalent solves an assignment problem.",
            r"\pi^\star = \arg\max_\pi \sum_j \bigl|\mathbf v_j^A \cdot \mathbf v_{\pi(j)}^B\bigr|, \qquad "
            r"s_j = \operatorname{sign}\bigl(\mathbf v_j^A \cdot \mathbf v_{\pi^\star(j)}^B\bigr)",
            alignment,
        ),
    ),
)

show(LESSON, flips=FLIPS, copies=COPIES, barrier=BARRIER)
