"""Two overlapping classes made of Gaussians, so that the best possible classifier is known."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from engine.arrays import Array, Integers


@dataclass(frozen=True, eq=False)
class ClassMixture:
    """Equally probable components in the plane, each belonging to class 0 or class 1."""

    means: Array  # (components, 2)
    covariances: Array  # (components, 2, 2)
    classes: Integers

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """x (count, 2) and t. The components take turns, so more points keep the first ones."""
        component = np.arange(count) % len(self.means)
        roots = np.linalg.cholesky(self.covariances)[component]
        x = self.means[component] + (roots @ rng.standard_normal((count, 2, 1)))[..., 0]
        return x, self.classes[component].astype(np.float64)

    def log_odds(self, x: Array) -> Array:
        """ln p(class 1 | x) / p(class 0 | x) (4.58), for x of shape (N, 2)."""
        offsets = x - self.means[:, None]
        distances = np.vecdot(offsets @ np.linalg.inv(self.covariances), offsets)
        log_joint = -0.5 * (distances + np.linalg.slogdet(self.covariances)[1][:, None])
        ones, zeros = (logsumexp(log_joint[self.classes == label], axis=0) for label in (1, 0))
        return ones - zeros


# One Gaussian against a mixture of two, as in PRML's appendix A. The book gives no parameters;
# these are from Netlab's demev2. The lone Gaussian is listed twice, to make the priors equal.
ONE_AGAINST_TWO = ClassMixture(
    np.array([[0, -0.1], [1, 1], [0, -0.1], [1, -1]]),
    np.array(
        [
            [[0.625, -0.2165], [-0.2165, 0.875]],
            [[0.2241, -0.1368], [-0.1368, 0.9759]],
            [[0.625, -0.2165], [-0.2165, 0.875]],
            [[0.2375, 0.1516], [0.1516, 0.4125]],
        ]
    ),
    np.array([1, 0, 1, 0]),
)

# The generator of the synthetic problem in Ripley's "Pattern Recognition and Neural Networks".
RIPLEY = ClassMixture(
    np.array([[-0.7, 0.3], [-0.3, 0.7], [0.3, 0.3], [0.4, 0.7]]),
    np.tile(0.03 * np.eye(2), (4, 1, 1)),
    np.array([0, 1, 0, 1]),
)
