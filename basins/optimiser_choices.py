"""The optimisers as a lesson offers them: their words in a link, labels, and settings."""

from engine.optimisers import (
    BFGS,
    Adam,
    ConjugateGradients,
    GradientDescent,
    LevenbergMarquardt,
    Optimiser,
)

OPTIMISERS = {
    "gd": "Gradient descent",
    "sgd": "Minibatch SGD",
    "momentum": "Momentum",
    "adam": "Adam",
    "cg": "Conjugate gradients",
    "bfgs": "BFGS",
    "lm": "Levenberg–Marquardt",
}

# For a setting's `when`. The other three choose their own step length.
USES_RATE = ("gd", "sgd", "momentum", "adam")


def build_optimiser(
    word: str,
    rate: float,
    momentum: float = 0.9,
    batch_size: int | None = 10,
    *,
    batched: tuple[str, ...] = ("sgd",),
) -> Optimiser:
    """Each takes what it needs. `batched` says which of sgd, momentum and adam read minibatches."""
    batch = batch_size if word in batched else None
    optimisers: dict[str, Optimiser] = {
        "gd": GradientDescent(rate),
        "sgd": GradientDescent(rate, batch_size=batch),
        "momentum": GradientDescent(rate, momentum, batch),
        "adam": Adam(rate, batch),
        "cg": ConjugateGradients(),
        "bfgs": BFGS(),
        "lm": LevenbergMarquardt(),
    }
    return optimisers[word]
