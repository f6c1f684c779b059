from basins.lessons.hessian import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.gauss_newton import by_rows
from engine.feedforward.hessians import (
    block_hessian,
    diagonal_hessian,
    difference_product,
    four_point_hessian,
)
from engine.feedforward.inverse_hessian import newton_update, sequential_inverses
from engine.feedforward.laplace import GaussianPosterior, predictive
from engine.feedforward.pruning import by_diagonal, by_inverse
from engine.feedforward.sweeps import r_backward, r_forward, r_weight_gradient
from engine.objectives import central_difference_hessian

OUTER_PRODUCT = Equation(
    "5.83, 5.84",
    "The outer product keeps the first sum, and drops the one that holds the residuals.",
    r"\mathbf H = \sum_n \mathbf b_n \mathbf b_n^\mathsf T + \sum_n (y_n - t_n) \nabla\nabla y_n "
    r"\simeq \sum_n \mathbf b_n \mathbf b_n^\mathsf T, \qquad \mathbf b_n = \nabla y_n",
    by_rows,
    erratum=r"The first printing has $\nabla y \nabla y$ for $\nabla y (\nabla y)^\mathsf T$. This is the "
    "Gauss–Newton approximation; Levenberg–Marquardt is the optimiser that adds damping to it.",
)

COMPARE = Notes(
    """
    The Hessian holds the second derivative of the error for every pair of weights. Each picture is
    that matrix, with a line where the first layer's weights end. Here E is the sum-of-squares error
    alone: decay shapes the training, but is not in H.

    The **diagonal** is the cheapest and trivial to invert, but the picture is nowhere near diagonal.
    The **outer product** is poor on an untrained network and very good near a good fit. Its
    eigenvalues are never negative, so it misses the lower right of the spectrum at every step.
    **Finite differences** cost the most, and serve to check the others.

    The relative error is ‖approximation − exact‖ / ‖exact‖ over all entries, so the large eigenvalues
    rule it. The counts are the multiplications in matrix products. The exact Hessian costs less
    than the outer product here because it is summed in blocks; both grow as W².
    """,
    (
        "Rewind and play. When does the outer product become good, and what is the residual then?",
        "Slide ε from 1 down to 10⁻¹⁵, for each kind of difference. Where is each at its best?",
        "Double the hidden units. Which counts double, which grow fourfold, and which eightfold?",
    ),
    (
        Equation(
            "5.93–5.95",
            "The exact Hessian has a block for each pair of layers. M is the curvature at the outputs.",
            r"\begin{aligned}"
            r"\frac{\partial^2 E_n}{\partial w_{kj} \partial w_{k'j'}} &= z_j z_{j'} M_{kk'} \\"
            r"\frac{\partial^2 E_n}{\partial w_{ji} \partial w_{j'i'}} &= x_i x_{i'} \Bigl\{ "
            r"h''_j I_{jj'} \sum_k w_{kj} \delta_k + h'_j h'_{j'} \sum_{k,k'} w_{kj} w_{k'j'} M_{kk'} \Bigr\} \\"
            r"\frac{\partial^2 E_n}{\partial w_{ji} \partial w_{kj'}} &= x_i h'_j \Bigl\{ "
            r"\delta_k I_{jj'} + z_{j'} \sum_{k'} w_{k'j} M_{kk'} \Bigr\}"
            r"\end{aligned}",
            block_hessian,
            erratum=r"The first printing of (5.95) has $h'_{j'}$, $z_j$ and $w_{k'j'} H_{kk'}$. It should be "
            r"$h'_j$, $z_{j'}$ and $w_{k'j} M_{kk'}$.",
        ),
        Equation(
            "5.79, 5.81",
            "The diagonal comes from one more backward pass, which ignores pairs of different units.",
            r"\frac{\partial^2 E_n}{\partial w_{ji}^2} = \frac{\partial^2 E_n}{\partial a_j^2} z_i^2, \qquad "
            r"\frac{\partial^2 E_n}{\partial a_j^2} \simeq {h'_j}^2 \sum_k w_{kj}^2 "
            r"\frac{\partial^2 E_n}{\partial a_k^2} + h''_j \sum_k w_{kj} \frac{\partial E_n}{\partial a_k}",
            diagonal_hessian,
            now=r"\text{relative error } <<diagonal>>",
            erratum=r"Some notes end with $\partial E_n/\partial a_j$. The last sum is over "
            r"$\partial E_n/\partial a_k$.",
        ),
        OUTER_PRODUCT,
        Equation(
            "5.90",
            "Four values of the error give one entry, so the whole matrix takes O(W³).",
            r"H_{ij} \simeq \frac{E_{++} - E_{+-} - E_{-+} + E_{--}}{4\epsilon^2}, \qquad "
            r"E_{\pm\pm} = E(w_i \pm \epsilon,\, w_j \pm \epsilon)",
            four_point_hessian,
        ),
        Equation(
            "5.91",
            "Two gradients give a whole column, so the matrix takes O(W²).",
            r"H_{ij} \simeq \frac{1}{2\epsilon} \Bigl\{ \frac{\partial E}{\partial w_i}(w_j + \epsilon) "
            r"- \frac{\partial E}{\partial w_i}(w_j - \epsilon) \Bigr\}",
            central_difference_hessian,
            now=r"\epsilon = <<epsilon>>",
        ),
    ),
)

BARS = Notes(
    """
    The four panels share one trained network. Only the Hessian in the Laplace approximation differs.
    Each band is the 95% doubt about y(x) that comes from the weights, without the noise, and the
    dashed lines repeat the exact Hessian's band.

    Error bars use the *inverse*, so the small eigenvalues matter most. That is why an outer product
    that is within 1% of H can still change the band by a good deal more. The diagonal has lost the
    small eigenvalues altogether, and is far too sure of itself away from the data.

    "Exact" describes the Hessian. Its band is still a Laplace approximation; the lesson on Bayesian
    error bars sets that against the true posterior.
    """,
    (
        "Widen the gap. Which bands notice?",
        "Raise the training steps from 0. When does the exact Hessian first give a band?",
        "Raise ε until finite differences part from the dashed lines.",
    ),
    (
        Equation(
            "5.166",
            "Each Hessian gives its own posterior precision, which must be positive definite.",
            r"\mathbf A = \alpha \mathbf I + \beta \mathbf H = \beta (\mathbf H + \lambda \mathbf I)",
            GaussianPosterior.from_precision,
            now=r"\mathbf A = <<beta>>\, (\mathbf H + <<decay>>\, \mathbf I)",
        ),
        Equation(
            "5.173",
            "The band shows the second term of the predictive variance.",
            r"\sigma^2(x) = \beta^{-1} + \mathbf g^\mathsf T \mathbf A^{-1} \mathbf g",
            predictive,
            now=r"\sqrt{\mathbf g^\mathsf T \mathbf A^{-1} \mathbf g} = <<centre>> \text{ in the middle}",
        ),
        OUTER_PRODUCT,
    ),
)

INVERSE = Notes(
    """
    The outer-product Hessian is a sum with one term for each data point. The Woodbury identity says
    how an inverse changes when one such term is added, so a single pass through the data builds the
    inverse, at O(W²) a point, with no matrix ever inverted.

    The pass has to start from something invertible, so it starts from αI and ends at (H + αI)⁻¹. With
    α equal to the weight decay λ, that is just the matrix that the error bars need. As a way to H⁻¹
    itself it is poor: a network's H is nearly singular, and rounding grows as α falls.

    The direct inverse is computed from singular values, which stay accurate at small α.
    """,
    (
        "Step through the first few points. Why does the band narrow near each one, and not only at it?",
        "Slide α down. Which goes wrong first, the band or the arithmetic?",
    ),
    (
        Equation(
            "5.86–5.89",
            "Adding one point's outer product to H subtracts another from its inverse.",
            r"\mathbf H_{L+1} = \mathbf H_L + \mathbf b \mathbf b^\mathsf T \quad\Longrightarrow\quad "
            r"\mathbf H_{L+1}^{-1} = \mathbf H_L^{-1} - \frac{\mathbf H_L^{-1} \mathbf b \mathbf b^\mathsf T "
            r"\mathbf H_L^{-1}}{1 + \mathbf b^\mathsf T \mathbf H_L^{-1} \mathbf b}",
            sequential_inverses,
            now=r"\mathbf H_0 = <<alpha>>\, \mathbf I, \qquad L = <<added>>",
            erratum=r"Some notes give no start and call the result $\mathbf H^{-1}$. It starts from "
            r"$\alpha\mathbf I$, and is $(\mathbf H + \alpha\mathbf I)^{-1}$.",
        ),
        OUTER_PRODUCT,
    ),
)

PRODUCT = Notes(
    """
    Many algorithms need only H times a vector. That product is the rate at which the gradient
    changes as the weights move along v, so differentiating every line of backpropagation along v
    gives it exactly, in O(W). The network here is untrained and v is random.

    **Counted** costs are the multiplications in matrix products, and are the same everywhere.
    **Measured** times come from the clock of the computer that runs Basins: the best of up to nine
    tries at eight sizes. They are the only numbers in this lesson that a link does not reproduce.

    The two charts disagree for small networks, where time goes on calling NumPy and not on
    arithmetic. H can be formed in layer blocks (5.93–5.95), or by applying the R operator to each
    column of the identity. Both grow as W², but the blocks repeat less work.
    """,
    (
        "Slide the hidden units up. From what size do the measured curves take the counted slopes?",
        "Find the ε at which differences do best. How many digits is that short of the R operator?",
    ),
    (
        Equation(
            "5.96, 5.97",
            "Hv is a derivative of the gradient along v. Two gradients approximate it.",
            r"\mathbf H \mathbf v = \mathcal R\{\nabla E\} \simeq "
            r"\frac{\nabla E(\mathbf w + \epsilon\mathbf v) - \nabla E(\mathbf w - \epsilon\mathbf v)}"
            r"{2\epsilon}, \qquad \mathcal R\{\cdot\} = \mathbf v^\mathsf T \nabla",
            difference_product,
            now=r"\text{relative error } <<difference_error>>",
        ),
        Equation(
            "5.101–5.103",
            "The forward pass, differentiated.",
            r"\mathcal R\{a_j\} = \sum_i v_{ji} x_i, \quad \mathcal R\{z_j\} = h'_j \mathcal R\{a_j\}, \quad "
            r"\mathcal R\{y_k\} = \sum_j \bigl(w_{kj} \mathcal R\{z_j\} + v_{kj} z_j\bigr)",
            r_forward,
        ),
        Equation(
            "5.106, 5.107",
            "The backward pass, differentiated.",
            r"\mathcal R\{\delta_j\} = h''_j \mathcal R\{a_j\} \sum_k w_{kj} \delta_k "
            r"+ h'_j \sum_k \bigl(v_{kj} \delta_k + w_{kj} \mathcal R\{\delta_k\}\bigr)",
            r_backward,
            erratum=r"$\mathcal R\{\delta_k\} = \mathcal R\{y_k\}$ is written for squared error. In terms of "
            r"the activations it is always $\sum_{k'} M_{kk'} \mathcal R\{a_{k'}\}$.",
        ),
        Equation(
            "5.110, 5.111",
            "The gradient, differentiated, is Hv.",
            r"\mathcal R\Bigl\{\frac{\partial E}{\partial w_{kj}}\Bigr\} = \mathcal R\{\delta_k\} z_j "
            r"+ \delta_k \mathcal R\{z_j\}, \qquad "
            r"\mathcal R\Bigl\{\frac{\partial E}{\partial w_{ji}}\Bigr\} = x_i \mathcal R\{\delta_j\}",
            r_weight_gradient,
            now=r"\text{relative error } <<r_error>>",
        ),
    ),
)

PRUNING = Notes(
    """
    A small weight need not be an unimportant one: what matters is how much the error rises without
    it. At a minimum the gradient is zero, so the Hessian predicts that rise, which is called the
    weight's *saliency*. Each method removes its lowest-scoring weight, and scores the rest again.

    **Diagonal saliency** (optimal brain damage) supposes that no other weight moves. On these small
    networks it does little better than **size**, and often picks the very same weights. **Full
    saliency** (optimal brain surgeon) uses the inverse of the outer-product Hessian to move the others
    so that they make up for the loss, and usually removes more before the fit suffers.

    Decay drives some spare units to zero by itself, and every method removes those for free. H here
    includes the decay, since the minimum is that of E + ½λ‖w‖². The errors are on the training data.
    """,
    (
        "Remove weights until the orange curve breaks. Did blue keep other weights, or move the same ones?",
        "Add retraining steps. How much of the difference is left?",
        "Try new seeds. Does the diagonal ever beat size by much?",
    ),
    (
        Equation(
            "",
            "Setting one weight to zero, with the others held, raises the error (5.32) by this much.",
            r"s_i = \tfrac12 H_{ii} w_i^2",
            by_diagonal,
        ),
        Equation(
            "",
            "If the others may move, the rise is smaller, and this is the move.",
            r"s_i = \frac{w_i^2}{2\,(\mathbf H^{-1})_{ii}}, \qquad "
            r"\Delta\mathbf w = -\frac{w_i}{(\mathbf H^{-1})_{ii}}\, \mathbf H^{-1} \mathbf e_i",
            by_inverse,
        ),
    ),
)

RETRAINING = Notes(
    """
    When one point moves, the old weights are no longer a minimum, but they are close to one. The
    gradient there comes from that point alone, and the inverse Hessian, kept from before, turns it
    into the change of weights that restores the balance with all the other points.

    A gradient step goes the wrong way for this: mostly along the stiff directions, while the change
    that is needed lies along the soft ones. Its rate here is half the stability limit.

    *Missed* is the distance from the fully retrained outputs at the data, as a share of how far
    retraining moves them. The step is right only to first order. It needs enough decay to keep the
    minimum round, and with spare units it can fail even for a modest move.
    """,
    (
        "Halve the move. What happens to the share that the Newton step misses?",
        "Store the diagonal in place of the exact Hessian.",
        "Lower λ until the step overshoots.",
    ),
    (
        Equation(
            "5.31",
            "Near the old minimum the new error's gradient is linear in w. One step sets it to zero.",
            r"\nabla \widetilde E_\text{new}(\mathbf w + \Delta\mathbf w) \simeq "
            r"\nabla \widetilde E_\text{new}(\mathbf w) + (\mathbf H + \lambda\mathbf I)\, \Delta\mathbf w = 0",
            newton_update,
            now=r"\lambda = <<decay>>, \qquad \text{missed } <<newton>>",
        ),
    ),
)

show(
    LESSON,
    compare=COMPARE,
    bars=BARS,
    inverse=INVERSE,
    product=PRODUCT,
    pruning=PRUNING,
    retraining=RETRAINING,
)
