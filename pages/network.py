from basins.lessons.network import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward import Bernoulli, Categorical, Gaussian, Likelihood
from engine.feedforward.fixed_basis import as_network, linear_prediction
from engine.feedforward.mismatched import SumOfSquares
from engine.feedforward.sweeps import forward
from engine.feedforward.tasks import penalised
from engine.optimisers import GradientDescent

NETWORK = Equation(
    "5.7",
    "Each layer takes weighted sums (5.2) and bends them (5.3). With one hidden layer:",
    r"y_k(\mathbf x, \mathbf w) = f\Bigl(\sum_{j=1}^M w^{(2)}_{kj}\, "
    r"h\Bigl(\sum_{i=1}^D w^{(1)}_{ji} x_i + w^{(1)}_{j0}\Bigr) + w^{(2)}_{k0}\Bigr)",
    forward,
    now=r"h = <<activation>>",
)
SQUARES = Equation(
    "5.14",
    "Regression: a linear output, and the error that Gaussian noise implies.",
    r"E(\mathbf w) = \frac12 \sum_{n=1}^N \{y(\mathbf x_n, \mathbf w) - t_n\}^2",
    Gaussian.error,
    now=r"E/N = <<training_error>>",
)
TWO_CLASSES = Equation(
    "5.21",
    "Two classes: one logistic output, and the cross-entropy error.",
    r"y = \sigma(a), \qquad E(\mathbf w) = -\sum_{n=1}^N \{t_n \ln y_n + (1 - t_n) \ln(1 - y_n)\}",
    Bernoulli.error,
)
MORE_CLASSES = Equation(
    "5.24, 5.25",
    "More classes: softmax outputs, and their cross-entropy.",
    r"y_k = \frac{e^{a_k}}{\sum_j e^{a_j}}, \qquad "
    r"E(\mathbf w) = -\sum_{n=1}^N \sum_{k=1}^K t_{nk} \ln y_k(\mathbf x_n, \mathbf w)",
    Categorical.error,
)
DESCENT = Equation(
    "5.41, 5.43",
    "Gradient descent reads every point for each step. Minibatch SGD reads a few.",
    r"\mathbf w^{(\tau + 1)} = \mathbf w^{(\tau)} - \eta \nabla \tilde E(\mathbf w^{(\tau)})",
    GradientDescent.step,
    now=r"\eta = <<rate>>",
)
PENALTIES = Equation(
    "5.112",
    "Training minimises the mean error and the penalties, from which biases are exempt.",
    r"\tilde E = \frac{E}{N} + \lambda_1 \sum_i |w_i| + \frac{\lambda_2}{2} \sum_i w_i^2",
    penalised,
    now=r"E/N = <<training_error>>, \quad \lambda_1 = <<l1>>, \quad \lambda_2 = <<l2>>",
)

CLASSES = Notes(
    """
    Every box is a map of the same plane as the large picture: **blue** where that unit's response
    is positive, **orange** where it is negative. On the raw inputs a first-layer unit can only
    draw one soft straight edge. Later units mix those edges into corners and islands. Responses
    larger than 1 are scaled down to fit their box.

    In the diagram, click an **input** to switch it on or off, and **−** or **+** to resize a layer.
    Click an **edge** to type its weight, or a **unit** to enlarge it and type its bias; dragging
    either up or down changes it live. The change is made at the step where the player stands, and
    training goes on from there.

    In the large picture, click to add a point, drag to move one, and double-click to delete it.
    The test points are never trained on. Show them from the legend.
    """,
    (
        "With one hidden layer, how few units can enclose the circle? Now try x₁² and x₂² with no hidden layer.",
        "Scrub to the middle of training and wreck the thickest edge. Does the network repair it, or work round it?",
        "Clear the points, and draw a problem that four units cannot solve.",
    ),
    (NETWORK, TWO_CLASSES, MORE_CLASSES, PENALTIES, DESCENT),
)

CURVE = Notes(
    """
    The **blue** fit is a weighted sum of the **dashed** hidden units, plus a constant. Each unit is
    the same shape: its incoming weight stretches it, and its bias slides it sideways. Training
    finds the stretches, the shifts and the sum together.

    With enough units such a sum comes as close as you like to any continuous function on a bounded
    range. That promises that good weights exist. It does not promise that training finds them: a
    new seed can end in another minimum.

    The diagram is edited as in the first view, and the points can be dragged.
    """,
    (
        "Drag a hidden unit's box up and down. That changes its bias, and one part of the fit slides.",
        "Fit |x| with tanh units, then with ReLUs.",
        "Choose sin 3πx and add units until it fits. Then see how far gradient descent gets in as many steps.",
    ),
    (NETWORK, SQUARES, PENALTIES),
)

SURFACE = Notes(
    """
    The target is now a height, shown as colour. Each point is filled with its own target, so a
    point that the network fits melts into the background. Solid lines are the fit's contours, and
    **green** dotted lines are the same contours of the function that made the data.

    The hidden layers are the same as for classification. Only the output and the error differ.
    """,
    (
        "Fit the saddle with no hidden layer. Which one input makes it exact?",
        "Compare tanh and ReLU on the bump, and look at the shape of the contours.",
    ),
    (NETWORK, SQUARES, DESCENT),
)

BASIS = Notes(
    """
    Both models are a weighted sum of M basis functions. The **orange** ones are spread evenly before
    any data are seen, so the best weights are one linear solve. The **blue** ones are hidden units,
    and can move to where the function needs them.

    A learned function has three weights where a fixed one has one, so the chart also shows a fixed
    model with three times as many functions. Learning pays when the detail is concentrated. Its price
    is an error with local minima, which is why the blue curve is ragged.
    """,
    (
        "Slide the detail from side to side. Which basis functions follow it?",
        "Widen the detail until the fixed functions do as well.",
    ),
    (
        Equation(
            "5.1",
            "A linear model. Only the weights of the sum are fitted.",
            r"y(x, \mathbf w) = w_0 + \sum_{j=1}^M w_j \phi_j(x)",
            linear_prediction,
            now=r"M = <<units>>",
        ),
        Equation(
            "5.2, 5.3",
            "A network is the same model, with weights inside each basis function.",
            r"\phi_j(x) = \tanh\bigl(w^{(1)}_{j1} x + w^{(1)}_{j0}\bigr)",
            as_network,
        ),
    ),
)

OUTPUTS = Notes(
    """
    The task decides what kind of noise the targets have: Gaussian, a coin toss, or a throw of a
    die. That gives both the output function and the error, which is minus the log likelihood.

    For each such pair the derivatives cancel, and the slope of the error is just the miss. So one
    backward pass serves all three tasks. With three classes, the share of the target that this
    class lacks goes to the second.
    """,
    (
        "With t = 1, slide a down from 0. The network gets more wrong; which error notices?",
        "With three classes, raise the second class's activation. Softmax sees only differences.",
    ),
    (
        TWO_CLASSES,
        MORE_CLASSES,
        Equation(
            "5.18",
            "The slope of a matched error.",
            r"\frac{\partial E}{\partial a_k} = y_k - t_k",
            Likelihood.delta,
            now=r"\delta = <<delta>>",
            erratum="This does not follow from the output function alone. It needs the matching error too.",
        ),
        Equation(
            "",
            "The sum of squares keeps the output's slope, which is y(1 − y) for a logistic unit.",
            r"\frac{\partial E}{\partial a_l} = \sum_k (y_k - t_k) \frac{\partial y_k}{\partial a_l}",
            SumOfSquares.delta,
            now=r"\delta = <<squared_delta>>",
        ),
    ),
)

show(LESSON, classes=CLASSES, curve=CURVE, surface=SURFACE, basis=BASIS, outputs=OUTPUTS)
