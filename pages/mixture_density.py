from basins.lessons.mixture_density import LESSON
from basins.page import Equation, Notes, show
from engine.feedforward.density_fitting import MixtureNetwork, PlainNetwork
from engine.feedforward.mixture_density import MixtureDensity
from engine.inverse_problems import Arm, FoldedCurve
from engine.mixture import Mixture, normalised

MIXTURE = Equation(
    "5.148",
    "The network's outputs are the parameters of a mixture, with $K$ components in $L$ dimensions.",
    r"p(\mathbf t \mid \mathbf x) = \sum_{k=1}^K \pi_k(\mathbf x)\, "
    r"\mathcal N\bigl(\mathbf t \mid \boldsymbol\mu_k(\mathbf x), \sigma_k^2(\mathbf x)\,\mathbf I\bigr)",
    Mixture.terms,
    now=r"K = <<components>>",
    erratum="The first printing's text swaps $K$ and $L$. There are $K(L + 2)$ outputs, not $L(K + 2)$.",
)

ERROR = Equation(
    "5.153",
    "The error is the negative log likelihood. The readouts give it for each point.",
    r"E(\mathbf w) = -\sum_n \ln \sum_k \pi_k(\mathbf x_n)\, "
    r"\mathcal N\bigl(\mathbf t_n \mid \boldsymbol\mu_k(\mathbf x_n), \sigma_k^2(\mathbf x_n)\,\mathbf I\bigr)",
    MixtureDensity.error,
    now=r"E / N = <<mixture_nll>> \text{ on held-out points}",
)

OUTPUTS = Equation(
    "5.150–5.152",
    r"A softmax, an exponential and a plain output. The floor $\sigma_\text{min}$ is 0 in the book.",
    r"\pi_k = \frac{\exp a_k^\pi}{\sum_l \exp a_l^\pi}, \qquad "
    r"\sigma_k = \sigma_\text{min} + \exp a_k^\sigma, \qquad \mu_{kj} = a_{kj}^\mu",
    MixtureDensity.mixture,
    now=r"\sigma_\text{min} = <<floor>>",
    erratum=r"Some notes say that the exponential gives the variance $\sigma_k^2$. It gives $\sigma_k$.",
)

DENSITY = Notes(
    """
    The data come from a cause $t$ and its noisy effect $x$. Going forwards is ordinary regression.
    Here we go backwards, from effect to cause, and where the curve folds one $x$ has three causes.

    Least squares assumes one Gaussian of fixed width, shaded **orange**. Its best centre is the
    average of the branches, which may lie where no point ever falls. The **blue** network has the
    same hidden layer, but its outputs describe a mixture of Gaussians. The slice sets both against
    the **green** truth, which has flat tops because the noise is uniform.

    NLL is the mean of $-\\ln p(t \\mid x)$ over points that neither network saw. The shading
    follows the square root of the density, so that faint branches show.
    """,
    (
        "Slide the fold up from 0. The curve first doubles back at 0.16: when does least squares fall behind?",
        "Drag the slice across the picture, and watch one peak become three and then one again.",
        "Press Play. The components start as flat stripes, and each claims a branch.",
    ),
    (
        MIXTURE,
        ERROR,
        Equation(
            "5.12, 5.15",
            "Least squares is the same model with one component, whose width ignores $x$.",
            r"p(t \mid x) = \mathcal N\bigl(t \mid y(x), \beta^{-1}\bigr), \qquad "
            r"\frac1\beta = \frac1N \sum_n \{y(x_n) - t_n\}^2",
            PlainNetwork,
            now=r"y = <<answer>> \text{ at the slice}",
            erratum="Some notes say that least squares converges somewhere odd. "
            r"It correctly finds $\mathbb E[t \mid x]$.",
        ),
        Equation(
            "",
            "The generator of Fig. 5.19. Every $t$ that could have led to $x$ is equally likely.",
            r"x = t + c \sin 2\pi t + \epsilon, \qquad t \sim \mathrm U(0, 1), \quad \epsilon \sim \mathrm U(-h, h)",
            FoldedCurve.density,
            now=r"c = <<fold>>, \quad h = <<noise>>",
        ),
    ),
)

ARM = Notes(
    """
    The arm is put in random poses, and each time its two angles and the place of its hand are
    recorded. Both networks then learn the way back, from a place to the angles. The targets have
    $L = 2$ dimensions, and each component is a round Gaussian over both.

    In the darker region two poses reach the same place. On the right they are two separate
    clusters, and least squares answers with the empty point between them. Each component of the
    mixture takes one cluster, and the area of its marker is its $\\pi$. An arm is drawn for every
    component whose $\\pi$ is above 0.05.

    The mixture's miss is that of its likeliest component, in lengths of the upper arm.
    """,
    (
        "Pull the hand out to full stretch. Why does least squares stop missing?",
        "Swing the hand to one side, and watch one component give up its share.",
        "Set K to 1. Does a width that depends on the place help the hand to arrive?",
    ),
    (
        Equation(
            "",
            "Forward kinematics has one answer (Fig. 5.18, left).",
            r"\mathbf x = L_1 \begin{pmatrix} \cos\theta_1 \\ \sin\theta_1 \end{pmatrix} + "
            r"L_2 \begin{pmatrix} \cos(\theta_1 + \theta_2) \\ \sin(\theta_1 + \theta_2) \end{pmatrix}",
            Arm.joints,
        ),
        Equation(
            "",
            r"The inverse has two, and their mean has $\theta_2 = 0$: a straight arm.",
            r"\theta_2 = \pm \arccos \frac{\|\mathbf x\|^2 - L_1^2 - L_2^2}{2 L_1 L_2}",
            Arm.solutions,
            now=r"\|\mathbf x\| = <<reach>>, \quad L_1 = 1, \quad L_2 = 0.7",
        ),
        MIXTURE,
    ),
)

PARTS = Notes(
    """
    These curves are the network's outputs (Fig. 5.20). They all read the same few hidden units, so
    each is smooth and has one value at each $x$. The density can still have one peak here and
    three there, because $\\pi$ decides which components count.

    Where its $\\pi$ is near zero, a component answers for no data. Its mean and width there are
    whatever the hidden units happen to give, and are drawn thin. The widths grow near the turns
    of the curve, where a small change in $x$ allows a long stretch of $t$.
    """,
    (
        "Lower the fold to 0. What becomes of the components that are no longer needed?",
        "Take hidden units away one at a time. How few can still switch three components?",
    ),
    (OUTPUTS, MIXTURE),
)

SUMMARIES = Notes(
    """
    A density answers many questions. Its **mean** is what least squares finds, so nothing was lost
    by fitting a mixture. Its **mode** is what a robot should use, since it must pick one branch.
    The mode has no closed form. The book takes the mean of the likeliest component; *Highest peak*
    climbs the density from every mean, and prefers a narrow component to a broad one.

    The **variance** has two parts: the components' own widths, and their disagreement with one
    another. In the fold nearly all of it is disagreement. **Samples** are the severest test,
    because they should look like new data.
    """,
    (
        "Slide the fold up, and compare the two RMS errors with the two shares of possible answers.",
        "Set K to 1. The mean survives, but what happens to the samples?",
        "Switch between the two modes. Where do they disagree?",
    ),
    (
        Equation(
            "5.158",
            "The conditional mean.",
            r"\mathbb E[\mathbf t \mid \mathbf x] = \sum_k \pi_k(\mathbf x)\, \boldsymbol\mu_k(\mathbf x)",
            Mixture.mean,
        ),
        Equation(
            "5.160",
            "The variance about it, within the components and between them.",
            r"s^2(\mathbf x) = \sum_k \pi_k \Bigl\{ L\sigma_k^2 + "
            r"\bigl\| \boldsymbol\mu_k - \mathbb E[\mathbf t \mid \mathbf x] \bigr\|^2 \Bigr\}",
            Mixture.variance,
            erratum=r"The first printing has $\sigma_k^2$ for $L\sigma_k^2$, which is right only for one target.",
        ),
        Equation(
            "",
            "A peak is a fixed point of this step.",
            r"\mathbf t \leftarrow \frac{\sum_k \gamma_k(\mathbf t)\, \boldsymbol\mu_k / \sigma_k^2}"
            r"{\sum_k \gamma_k(\mathbf t) / \sigma_k^2}",
            Mixture.mode,
        ),
    ),
)

GRADIENTS = Notes(
    """
    Before seeing $t$, the network gives component $k$ the probability $\\pi_k$. After seeing it,
    Bayes' theorem gives the **responsibility** $\\gamma_k$. Each point has a marker for every
    component, with that share of the area.

    The three gradients read like EM. A point moves $\\pi$ towards $\\gamma$. It pulls each mean
    towards itself, as hard as that component is responsible. And it widens a component if it lies
    more than one $\\sigma$ away, and narrows it otherwise. These numbers are the output $\\delta$s,
    and from there on backpropagation is unchanged.

    One point's gradients are not zero after training. Only their sum over the points is balanced.
    *Gradient check* is the largest gap between the table and central differences.
    """,
    (
        "Pick a point in the middle of a branch, then one at its edge. Which gradient changes sign?",
        "Rewind to step 0 and play, to see the points change hands.",
    ),
    (
        Equation(
            "5.154",
            "The responsibility of component $k$ for point $n$.",
            r"\gamma_{nk} = \frac{\pi_k \mathcal N_{nk}}{\sum_l \pi_l \mathcal N_{nl}}",
            normalised,
        ),
        Equation(
            "5.155–5.157",
            r"The output deltas. A floor multiplies the last by $1 - \sigma_\text{min} / \sigma_k$.",
            r"\begin{gathered} \frac{\partial E_n}{\partial a_k^\pi} = \pi_k - \gamma_{nk}, \qquad "
            r"\frac{\partial E_n}{\partial a_{kl}^\mu} = \gamma_{nk} \frac{\mu_{kl} - t_{nl}}{\sigma_k^2} \\ "
            r"\frac{\partial E_n}{\partial a_k^\sigma} = "
            r"\gamma_{nk} \Bigl( L - \frac{\|\mathbf t_n - \boldsymbol\mu_k\|^2}{\sigma_k^2} \Bigr) \end{gathered}",
            MixtureDensity._delta,
            erratum=r"The first printing's (5.157) is $-\gamma_k(\|\mathbf t - \boldsymbol\mu_k\|^2 / \sigma_k^3 "
            r"- 1 / \sigma_k)$. That lacks $L$, and is the slope in $\sigma_k$ rather than in $a_k^\sigma$.",
        ),
    ),
)

TRAINING = Notes(
    """
    The likelihood of a mixture has no maximum. A component whose mean passes exactly through a
    target gains without limit as its $\\sigma$ shrinks, and tied targets make that easy. A good
    optimiser finds such spikes quickly, so the training error alone says little.

    Two things hold it back here. A Gaussian **prior** keeps the weights small, most firmly those
    that feed $\\sigma$. A **floor** keeps $\\sigma$ above 2% of the targets' standard deviation,
    or above half the rounding step if most targets are tied. The other views also stop early.

    The generated held-out targets are never rounded.
    """,
    (
        "Lower the number of points to 30, and see at which step the two errors part.",
        "With few points, raise α until they stay together. What does it cost?",
        "Round the targets, and switch the floor off and on.",
    ),
    (
        ERROR,
        OUTPUTS,
        Equation(
            "",
            r"The prior, on standardised data. $\alpha_i$ is $\alpha / 4$ for weights that feed $\pi$, "
            r"$4\alpha$ for $\sigma$, at most $\alpha / 100$ for the biases of $\pi$ and $\mu$, "
            r"and otherwise $\alpha$.",
            r"\widetilde E(\mathbf w) = E(\mathbf w) + \tfrac12 \sum_i \alpha_i w_i^2",
            MixtureNetwork.__init__,
            now=r"\alpha = <<alpha>>",
        ),
        Equation(
            "",
            r"A training step is Levenberg–Marquardt's, with the Fisher information $\mathbf M_n$ of the "
            r"outputs and $\mathbf B_n = \partial \mathbf a / \partial \mathbf w$.",
            r"\Delta \mathbf w = -\Bigl( \sum_n \mathbf B_n^\mathsf T \mathbf M_n \mathbf B_n "
            r"+ \operatorname{diag} \alpha_i + \lambda \mathbf I \Bigr)^{-1} \nabla \widetilde E",
            MixtureDensity.trial,
        ),
    ),
)

show(
    LESSON,
    density=DENSITY,
    arm=ARM,
    parts=PARTS,
    summaries=SUMMARIES,
    gradients=GRADIENTS,
    training=TRAINING,
)
