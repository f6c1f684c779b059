from basins.lessons.error_surface import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward import Gaussian
from engine.landscape import local_minima, principal_curvatures, principal_directions, project
from engine.objectives import Quadratic, WeightDecay
from engine.optimisers import (
    BFGS,
    Adam,
    ConjugateGradients,
    GradientDescent,
    LevenbergMarquardt,
    stability_limit,
)
from engine.optimisers.many_starts import fates

ERROR = Equation(
    "5.14",
    "The height of the surface is the sum-of-squares error over all the points.",
    r"E(\mathbf w) = \tfrac12 \sum_{n=1}^N \{y(x_n, \mathbf w) - t_n\}^2",
    Gaussian.error,
)
DECAY = Equation(
    "5.112",
    "Weight decay adds a bowl centred on zero. Every error shown here includes it.",
    r"\widetilde E(\mathbf w) = E(\mathbf w) + \tfrac\lambda2 \mathbf w^\mathsf T \mathbf w",
    WeightDecay.value_and_gradient,
    now=r"\lambda = <<decay>>",
)
DESCENT = Equation(
    "5.41, 5.43",
    "Gradient descent has μ = 0. SGD estimates the gradient from a batch, scaled up to all N points.",
    r"\Delta\mathbf w^{(\tau)} = -\eta \nabla E(\mathbf w^{(\tau)}) + \mu\, \Delta\mathbf w^{(\tau-1)}",
    GradientDescent.step,
    now=r"\eta = <<rate>>, \quad \mu = <<momentum>>",
)
EIGENVECTORS = Equation(
    "5.33, 5.36",
    "Along the Hessian's eigenvectors, the quadratic at a minimum is a sum of separate parabolas.",
    r"\mathbf H \mathbf u_i = \lambda_i \mathbf u_i, \qquad "
    r"E(\mathbf w) \simeq E(\mathbf w^\star) + \tfrac12 \sum_i \lambda_i \alpha_i^2",
    principal_curvatures,
    now=r"\lambda_1 = <<steep>>, \quad \lambda_2 = <<gentle>>",
)

RACE = Notes(
    """
    The network y = w₂ tanh(w₁x) has two weights, so the map leaves nothing out: each point of it is
    one network, and its colour is that network's error. Training is a walk downhill, with a dot for
    each step. The contours are spaced logarithmically, to show the valley floor as well as the walls.

    Gradient descent crosses the contours at right angles, which is seldom towards the minimum.
    Momentum gathers speed along the valley. Conjugate gradients, BFGS and Levenberg–Marquardt use
    the curvature, and choose their own step length.

    Steps are not equally dear. One **evaluation** is one pass through the data for the error and its
    gradient: a line search makes several a step, and SGD only a fraction of one.
    Levenberg–Marquardt's also builds a Jacobian, which costs far more once there are many weights.
    """,
    (
        "Raise η slowly. Descent gets faster, then zigzags, then stops settling, just at the limit shown.",
        "Drag the start across the ridge between the two stars. Does the final function change?",
        "Add SGD, and slide the batch size from 1 to 20. Whose path does it become?",
    ),
    (
        ERROR,
        DECAY,
        DESCENT,
        Equation(
            "",
            "Adam divides each weight's running mean gradient by its running root mean square.",
            r"\Delta w_i = -\eta\, \hat m_i \big/ \bigl(\sqrt{\hat v_i} + \epsilon\bigr)",
            Adam.step,
        ),
        Equation(
            "",
            "Conjugate gradients search along the gradient **g**, bent by the previous direction.",
            r"\mathbf d' = -\mathbf g' + \max\Bigl(0, \frac{\mathbf g'^\mathsf T (\mathbf g' - \mathbf g)}"
            r"{\mathbf g^\mathsf T \mathbf g}\Bigr) \mathbf d",
            ConjugateGradients.step,
        ),
        Equation(
            "",
            "BFGS keeps an inverse Hessian **G** that agrees with the latest change in the gradient.",
            r"\mathbf d = -\mathbf G \mathbf g, \qquad \mathbf G' (\mathbf g' - \mathbf g) = \mathbf w' - \mathbf w",
            BFGS.step,
        ),
        Equation(
            "5.84",
            "Levenberg–Marquardt takes a Newton step with the outer-product Hessian, damped by ν.",
            r"\Delta\mathbf w = -\Bigl(\sum_n \mathbf b_n \mathbf b_n^\mathsf T + (\lambda + \nu) \mathbf I\Bigr)^{-1}"
            r"\nabla \widetilde E",
            LevenbergMarquardt.step,
            erratum="The book gives this name to the outer product alone, which is Gauss–Newton. "
            "Levenberg–Marquardt adds the damping.",
        ),
    ),
)

RELIEF = Notes(
    """
    This is the same race, on the surface that the contours describe. Height is the error, with
    the hilltops compressed: read it off the axis.

    Valleys come in equally deep pairs, because negating both weights leaves the function
    unchanged. The pass between them is at w = 0. Far from it the tanh saturates, and the surface
    hardly depends on w₁: those are the long level troughs in which descent slows down.
    """,
    (
        "Turn the surface until you look along a valley, and press play.",
        "Raise the weight decay, and watch the troughs tilt and the two minima draw together.",
    ),
    (ERROR, DECAY, DESCENT),
)

QUADRATIC = Notes(
    """
    Close to any point, a smooth surface looks like a quadratic. The **blue** contours are that
    quadratic's, at the same heights as the grey ones. They agree at the centre and part further out.

    At a minimum, the Hessian's eigenvectors split descent into two separate problems. Without
    momentum, each step multiplies the offset along uᵢ by 1 − ηλᵢ. The steep direction needs that
    factor to stay above −1, which caps η. The gentle direction then has a factor close to +1, and
    takes its time. The ratio λ₁/λ₂ is what makes gradient descent slow.

    The limit is local, and is for full-batch descent with or without momentum. It says nothing
    about Adam or a line search, nor about steeper ground on the way.
    """,
    (
        "Find the η at which the offset along u₁ first changes sign. How does it compare with the limit?",
        "Go just past the limit, and then add momentum.",
        "Drag the point from a star to the origin, and watch the ellipses open into hyperbolas.",
    ),
    (
        Equation(
            "5.28",
            "The Taylor expansion about a point, with gradient **b** and the exact Hessian **H**.",
            r"E(\mathbf w) \simeq E(\hat{\mathbf w}) + (\mathbf w - \hat{\mathbf w})^\mathsf T \mathbf b "
            r"+ \tfrac12 (\mathbf w - \hat{\mathbf w})^\mathsf T \mathbf H (\mathbf w - \hat{\mathbf w})",
            Quadratic.value_and_gradient,
        ),
        EIGENVECTORS,
        DESCENT,
        Equation(
            "",
            "Descent stays at a minimum only if the steepest direction is stable.",
            r"\eta < \frac{2(1 + \mu)}{\lambda_1}",
            stability_limit,
            now=r"\eta = <<rate>>, \quad \text{limit: } <<limit>>",
        ),
    ),
)

BASINS = Notes(
    """
    A minimum's **basin** is the set of starts that end there. Each cell of these maps is a run of
    200 steps. It has settled once it comes within 0.25 of a minimum and stays there. The minima are
    lettered from the deepest.

    With small steps, descent flows downhill like water, and its basins meet along the ridges. Other
    optimisers jump or coast over ridges, so a basin belongs to the optimiser as much as to the
    surface. That is why a network is trained from several starts.
    """,
    (
        "Slide the steps allowed up from 1. Which starts are the last to settle, and why?",
        "Raise the momentum to 0.92, then click on either side of a thin stripe.",
        "Choose the zigzag targets under More settings. Which optimiser finds a deepest minimum most often?",
    ),
    (
        Equation(
            "5.26, 5.37",
            "At a minimum the gradient vanishes, and the surface curves upwards in every direction.",
            r"\nabla E(\mathbf w^\star) = 0, \qquad \mathbf v^\mathsf T \mathbf H \mathbf v > 0 "
            r"\ \text{ for all } \mathbf v \ne 0",
            local_minima,
            erratum=r"For all $\mathbf v$ other than zero, where the product is 0.",
        ),
        Equation(
            "5.27",
            "Every optimiser adds a step to the weights. The map shows where the sequence ends.",
            r"\mathbf w^{(\tau+1)} = \mathbf w^{(\tau)} + \Delta\mathbf w^{(\tau)}",
            fates,
        ),
    ),
)

SLICES = Notes(
    """
    With more than two weights, a picture can show only a **slice**: a plane through weight space.
    This one passes through the lowest point that the first optimiser reaches from the seed's start.
    The errors on it are exact, but the paths are not in it. What the map shows are their **shadows**,
    and the view from the side shows how far off they really are.

    The dotted curves belong to the shadows. Where they leave the solid ones, the map misleads: a
    path can seem to climb a hill that it never met. The readouts follow the first optimiser.

    Weights are numbered unit by unit, bias first, and then come the output's bias and weights.
    Eigenvectors are numbered from the steepest. Choose both under More settings.
    """,
    (
        "Go through the four kinds of slice. Which holds most of the path, and which looks most like a bowl?",
        "Click to start a race within the slice. How many steps does it stay there?",
        "Show it in 3-D, where a path at its real error floats over the slice or tunnels under it.",
    ),
    (
        Equation(
            "",
            "A slice has two orthonormal directions. A weight vector's shadow is its nearest point.",
            r"\mathbf w_\text{shadow} = \mathbf w_0 + \sum_{i=1}^2 \mathbf d_i \mathbf d_i^\mathsf T "
            r"(\mathbf w - \mathbf w_0)",
            project,
            now=r"\|\mathbf w - \mathbf w_\text{shadow}\| = <<distance>>",
        ),
        Equation(
            "",
            "No plane through the path's end holds more of it than that of this matrix's top two eigenvectors.",
            r"\sum_\tau (\mathbf w^{(\tau)} - \mathbf w_0)(\mathbf w^{(\tau)} - \mathbf w_0)^\mathsf T",
            principal_directions,
            now=r"\text{this slice holds } <<share>>",
        ),
        Equation(
            "5.33",
            "The Hessian's eigenvectors are the directions of greatest and least curvature.",
            r"\mathbf H \mathbf u_i = \lambda_i \mathbf u_i",
            principal_curvatures,
        ),
        DESCENT,
    ),
)

show(LESSON, race=RACE, relief=RELIEF, quadratic=QUADRATIC, basins=BASINS, slices=SLICES)
