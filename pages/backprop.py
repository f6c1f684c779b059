from basins.lessons.backprop import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward import Likelihood, input_jacobian
from engine.feedforward.gradient_check import (
    central_differences,
    forward_differences,
    gradient_costs,
)
from engine.feedforward.layers import Dense
from engine.feedforward.modules import InSeries, output_jacobian
from engine.feedforward.sweeps import backward, forward

STEPS = Notes(
    """
    The **forward pass** gives each unit a weighted sum *a* and an output *z*. The **backward pass**
    gives each unit a δ: how fast the error would change if its *a* did. An output knows its δ from
    its target. A hidden unit has no target, so it adds up the δs of the units that it feeds.

    A weight affects the error only through the *a* at its head, and moves that *a* in proportion
    to the *z* at its tail. So its derivative is the product of two numbers that are already there.
    Backpropagation ends at that gradient; what to do with it is the optimiser's business.

    To check homework, set the network's size under *More settings*, and type the inputs, targets
    and weights. *New w* is the result of one step of gradient descent.
    """,
    (
        "Rewind, and work out each number before you step forward to it.",
        "Slide x₁ to 0. Which derivatives vanish, and why?",
        "Take steps downhill and watch the δs shrink. Then raise η until a step makes E worse.",
    ),
    (
        Equation(
            "5.48, 5.49", "Forward.", r"a_j = \sum_i w_{ji} z_i, \qquad z_j = h(a_j)", forward
        ),
        Equation(
            "5.54",
            "The backward pass starts at the outputs.",
            r"\delta_k \equiv \frac{\partial E}{\partial a_k} = y_k - t_k",
            Likelihood.delta,
            erratum="This needs a matched output and error. "
            "A logistic output with the sum of squares has a further factor $y_k(1 - y_k)$.",
        ),
        Equation(
            "5.56",
            "Backward, along the same weights. For tanh, $h' = 1 - z^2$ (5.60).",
            r"\delta_j = h'(a_j) \sum_k w_{kj} \delta_k",
            backward,
        ),
        Equation(
            "5.53",
            "Each derivative is one product.",
            r"\frac{\partial E}{\partial w_{ji}} = \delta_j z_i",
            Dense.gradient,
            now=r"(<<delta>>) \times (<<z>>)",
        ),
    ),
)

FORWARD = Equation(
    "5.68",
    "A forward difference.",
    r"\frac{\partial E}{\partial w_{ji}} = \frac{E(w_{ji} + \epsilon) - E(w_{ji})}{\epsilon} + O(\epsilon)",
    forward_differences,
)
CENTRAL = Equation(
    "5.69",
    "A central difference, in which the terms of first order in ε cancel.",
    r"\frac{\partial E}{\partial w_{ji}} = "
    r"\frac{E(w_{ji} + \epsilon) - E(w_{ji} - \epsilon)}{2\epsilon} + O(\epsilon^2)",
    central_differences,
)

DIFFERENCES = Notes(
    """
    A derivative can also be measured: nudge one weight, and see how the error changes. That needs
    only the forward pass, which makes it an independent check on backpropagation.

    Two errors compete. On the right of each V the chord is too long to follow the curve: the
    **orange** line falls one decade for each decade of ε, and the **blue** line two. On the left,
    two nearly equal numbers are subtracted, and their rounding is divided by a tiny ε.

    The network is untrained, and its error is the sum of squares over 20 points.
    """,
    (
        "Slide ε all the way down, watching the magnified curve: first bent, then straight, then broken.",
        "Switch to 32-bit numbers. Where is the best ε now, and how many digits can you still check?",
        "Choose linear units. Why do central differences now prefer the longest steps?",
    ),
    (FORWARD, CENTRAL),
)

COST = Notes(
    """
    A forward pass uses each weight once. The backward pass uses each at most once more, and the
    products δz once again, so the whole gradient costs a few forward passes however large the
    network is. Differences need one or two passes *for each weight*.

    These are counts of the multiplications in the matrix products. They leave out the work done
    once for each unit, such as evaluating h, which matters little unless the layers are narrow.
    """,
    (
        "Widen the layers, and watch the green bar's number. Does it grow?",
        "Read the slopes off the chart. What does ten times the weights cost each method?",
    ),
    (
        Equation(
            "",
            "Multiplications for one data point (section 5.3.3).",
            r"\text{backprop: } O(W), \qquad \text{differences: } O(W^2)",
            gradient_costs,
            now=r"W = <<weights>>",
        ),
        FORWARD,
        CENTRAL,
    ),
)

JACOBIAN = Notes(
    """
    The same backward pass can be carried one step further, to the inputs. Started from the output
    itself and not from an error, it gives the Jacobian: how fast the output changes with each input.

    The shading is the length of that vector, and the small arrows are its direction. On the right,
    the **green** curve is the network along the thick arrow, and the **blue** line is what the Jacobian at
    the probe predicts. With a table, each input is first rescaled to run from −1 to 1, and the
    derivatives are in those units.
    """,
    (
        "Drag the probe to the middle of a class. J says that nothing can change there; lengthen Δx until it is wrong.",
        "Lower the weight decay. The sensitive band narrows, but what happens to its height?",
    ),
    (
        Equation(
            "5.70, 5.72",
            "The Jacobian turns a small change in the inputs into a change in the outputs.",
            r"J_{ki} = \frac{\partial y_k}{\partial x_i}, \qquad \Delta y_k \simeq \sum_i J_{ki} \Delta x_i",
            output_jacobian,
            now=r"\mathbf J = (<<j1>>,\ <<j2>>), \quad \Delta y \simeq <<predicted>>",
        ),
        Equation(
            "5.73, 5.74",
            "It is found by backpropagation, starting from the slope of the output function (5.75).",
            r"J_{ki} = \sum_j w_{ji} \frac{\partial y_k}{\partial a_j}, \qquad "
            r"\frac{\partial y_k}{\partial a_j} = h'(a_j) \sum_l w_{lj} \frac{\partial y_k}{\partial a_l}",
            input_jacobian,
            erratum=r"No errors are propagated here, and no targets are used. "
            r"The Hessian's first-order partner is $\nabla_\mathbf w E$, not $\mathbf J$.",
        ),
        Equation(
            "5.77",
            "Central differences check it, with two forward passes for each input.",
            r"J_{ki} = \frac{y_k(x_i + \epsilon) - y_k(x_i - \epsilon)}{2\epsilon} + O(\epsilon^2)",
            central_differences,
        ),
    ),
)

SERIES = Notes(
    """
    Network A turns one input into two numbers, z₁ and z₂. Network B turns those into the output.
    The large picture is the plane between them: the background is what B makes of each z, and the
    black curve is where A sends the inputs.

    A never sees a target, or B's weights. It is handed one arrow for each point: the miss, times
    B's Jacobian. That is enough for its own backward pass, and the resulting gradient is the same
    as if the two had been one network. Any differentiable module can be joined on in this way,
    which is how large systems are built (Fig. 5.8). Long arrows are drawn cut short.
    """,
    (
        "Play it, and watch the dots settle on their own colours as the arrows die away.",
        "Raise the targets beyond ±1, which B cannot reach. Where do the dots go?",
    ),
    (
        Equation(
            "5.71",
            "The middle factor is B's Jacobian.",
            r"\frac{\partial E}{\partial w} = \sum_{k, j} \frac{\partial E}{\partial y_k}\, "
            r"\frac{\partial y_k}{\partial z_j}\, \frac{\partial z_j}{\partial w}",
            InSeries.handed_back,
            now=r"E = <<error>>",
        ),
    ),
)

show(LESSON, steps=STEPS, differences=DIFFERENCES, cost=COST, jacobian=JACOBIAN, series=SERIES)
