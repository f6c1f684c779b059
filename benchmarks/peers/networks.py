"""Feed-forward workloads. `scale` multiplies the number of data points."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
import torch
from laplace import Laplace
from scipy.optimize import least_squares

from benchmarks.peers.race import Race
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network
from engine.feedforward.density_fitting import MixtureNetwork
from engine.feedforward.evidence import BayesianFit
from engine.feedforward.hessians import block_hessian, relative_error
from engine.feedforward.laplace import laplace, predictive
from engine.objectives import Restricted, WeightDecay, grid
from engine.optimisers import LevenbergMarquardt, minimise
from engine.synthetic import noisy_sinusoid

jax.config.update("jax_enable_x64", True)
torch.set_num_threads(1)

SEEDS = range(100, 105)


def _outputs(network: Network, w: Any, x: Any) -> Any:
    """A dense tanh network as JAX's own examples write one."""
    for layer, span in zip(network.layers, network.spans, strict=True):
        matrix = w[span].reshape(layer.units, -1)
        a = x @ matrix[:, 1:].T + matrix[:, 0]
        x = jnp.tanh(a)
    return a


def _sum_of_squares(error: DataError) -> Callable[[Any], Any]:
    x, t = jnp.asarray(error.x), jnp.asarray(error.t)
    return lambda w: 0.5 * jnp.sum((_outputs(error.network, w, x) - t) ** 2)


def _sinusoid(widths: tuple[int, ...], points: int, seed: int = 100) -> tuple[DataError, Array]:
    network, rng = Network.dense(*widths), np.random.default_rng(seed)
    return DataError(
        network, Gaussian(), *noisy_sinusoid(points, 0.2, rng)
    ), network.initial_weights(rng)


def _all(jobs: list[Callable[[], object]]) -> Callable[[], object]:
    return lambda: jax.block_until_ready([job() for job in jobs])


def mixture_density(scale: int) -> Iterator[Race]:
    """Each side takes the fewest steps that reach the higher of their two final errors."""
    ours: list[Callable[[], object]] = []
    theirs: list[Callable[[], object]] = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        t = rng.random(300 * scale)
        x = t + 0.3 * np.sin(2 * np.pi * t) + rng.uniform(-0.1, 0.1, len(t))
        model = MixtureNetwork(x, t, 3, 5, 0.01, rng)
        adam_values, our_values = np.asarray(_adam(model, 1000)()), model.fit(100).values
        goal = max(adam_values.min(), our_values.min())
        ours.append(partial(model.fit, int(np.argmax(our_values <= goal))))
        theirs.append(_adam(model, int(np.argmax(adam_values <= goal)) + 1))
    yield Race(
        f"MDN, N = {300 * scale}, 5 fits", "jax + optax", _all(ours), _all(theirs), 2, "same error"
    )


def _adam(model: MixtureNetwork, steps: int) -> Callable[[], Any]:
    x, t, optimiser = jnp.asarray(model.error.x), jnp.asarray(model.error.t), optax.adam(0.02)

    def error(w: Any) -> Any:
        logits, widths, means = jnp.split(_outputs(model.error.network, w, x), 3, axis=1)
        densities = jax.scipy.stats.norm.logpdf(t, means, model.likelihood.floor + jnp.exp(widths))
        nll = -jax.nn.logsumexp(jax.nn.log_softmax(logits) + densities, axis=1).sum()
        return nll + 0.5 * jnp.sum(model.prior.alpha * w * w)

    def step(state: Any, _: None) -> Any:
        value, gradient = jax.value_and_grad(error)(state[0])
        update, memory = optimiser.update(gradient, state[1])
        return (optax.apply_updates(state[0], update), memory), value

    train = jax.jit(lambda w: jax.lax.scan(step, (w, optimiser.init(w)), length=steps)[1])
    return partial(train, jnp.asarray(model.start))


def regression(scale: int) -> Iterator[Race]:
    """To within 1% of the higher of the two final errors, in the fewest steps that do."""
    ours: list[Callable[[], object]] = []
    theirs: list[Callable[[], object]] = []
    for seed in range(100, 130):  # the steps needed vary tenfold from start to start
        error, start = _sinusoid((1, 8, 1), 30 * scale, seed)
        fit = partial(minimise, error + WeightDecay(0.01), LevenbergMarquardt(), start)
        peer = _minpack(error.x[:, 0], error.t[:, 0], start, 0.01)
        goal = 1.01 * max(fit(300).values[-1], peer(max_nfev=300).cost)
        ours.append(partial(fit, int(np.argmax(fit(300).values <= goal))))
        theirs.append(
            partial(peer, max_nfev=next(n for n in range(2, 301) if peer(max_nfev=n).cost <= goal))
        )
    yield Race(
        f"Regression 1-8-1, N = {30 * scale}, 30 fits",
        "scipy lm",
        _all(ours),
        _all(theirs),
        2,
        "same error",
    )


def _minpack(x: Array, t: Array, start: Array, alpha: float) -> Callable[..., Any]:
    """With a Jacobian written out for this one network."""
    prior, column = alpha**0.5 * np.eye(25), x[:, None]

    def residuals(w: Array) -> Array:
        y = np.tanh(column * w[1:16:2] + w[:16:2]) @ w[17:] + w[16]
        return np.concatenate([y - t, alpha**0.5 * w])

    def jacobian(w: Array) -> Array:
        z = np.tanh(column * w[1:16:2] + w[:16:2])
        delta = (1 - z * z) * w[17:]
        first = np.stack([delta, delta * column], axis=2).reshape(len(x), 16)
        return np.vstack([np.column_stack([first, np.ones(len(x)), z]), prior])

    return partial(least_squares, residuals, start, jacobian, method="lm")


def surface(scale: int) -> Iterator[Race]:
    for hidden, points in ((8, 30 * scale), (20, 100 * scale)):
        error, w = _sinusoid((1, hidden, 1), points)
        plane = Restricted(error, w, np.random.default_rng(0).normal(size=(2, len(w))))
        u = grid(np.linspace(-1, 1, 101), np.linspace(-1, 1, 101)).reshape(-1, 2)
        for peer, function, target in _jax_surfaces(plane, error):
            theirs = partial(jax.jit(function), jnp.asarray(u))
            quality = f"differ by {relative_error(np.asarray(theirs()), plane.value(u)):.0e}"
            name = f"Surface 101², 1-{hidden}-1, N = {points}"
            yield Race(name, peer, partial(plane.value, u), _all([theirs]), target, quality)


def _jax_surfaces(plane: Restricted, error: DataError) -> list[tuple[str, Any, float | None]]:
    loss, hidden = _sum_of_squares(error), error.network.layers[0].units
    x, t = error.x[:, 0], error.t[:, 0]

    def by_hand(u: Any) -> Any:
        w = plane.origin[:, None] + plane.directions.T @ u.T  # the grid's axis last
        units = (
            w[2 * hidden + 1 + j] * jnp.tanh(w[2 * j] + w[2 * j + 1] * x[:, None])
            for j in range(hidden)
        )
        return 0.5 * jnp.sum((sum(units, w[2 * hidden]) - t[:, None]) ** 2, axis=0)

    mapped = jax.vmap(lambda u: loss(plane.origin + u @ plane.directions))
    return [("jax.vmap", mapped, 1.5), ("jax, by hand", by_hand, None)]


def hessian(scale: int) -> Iterator[Race]:
    for widths, points in (((1, 20, 1), 100 * scale), ((2, 16, 16, 1), 200 * scale)):
        network, rng = Network.dense(*widths), np.random.default_rng(0)
        x, w = rng.normal(size=(points, widths[0])), network.initial_weights(rng)
        error = DataError(network, Gaussian(), x, np.sin(x.sum(axis=1)))
        theirs = partial(jax.jit(jax.hessian(_sum_of_squares(error))), jnp.asarray(w))
        quality = f"differ by {relative_error(np.asarray(theirs()), block_hessian(error, w)):.0e}"
        name = f"Exact Hessian, W = {len(w)}, N = {points}"
        yield Race(
            name, "jax.hessian", partial(block_hessian, error, w), _all([theirs]), 5, quality
        )


def laplace_band(scale: int) -> Iterator[Race]:
    error, start = _sinusoid((1, 8, 1), 30 * scale)
    network, alpha, at = error.network, np.full(len(start), 0.1), np.linspace(-2, 2, 200 * scale)
    w = minimise(error + WeightDecay(alpha), LevenbergMarquardt(), start, 100).final
    model = torch.nn.Sequential(
        torch.nn.Linear(1, 8), torch.nn.Tanh(), torch.nn.Linear(8, 1)
    ).double()
    for layer, matrix in zip(model[::2], network.matrices(w), strict=True):
        layer.weight.data, layer.bias.data = torch.tensor(matrix[:, 1:]), torch.tensor(matrix[:, 0])
    data = torch.utils.data.TensorDataset(torch.tensor(error.x), torch.tensor(error.t))
    loader, inputs = (
        torch.utils.data.DataLoader(data, batch_size=len(data)),
        torch.tensor(at[:, None]),
    )

    def ours() -> tuple[Any, Any]:
        fit = BayesianFit(error, alpha, laplace(error, alpha, w))
        return fit.log_evidence, predictive(network, fit.posterior, fit.noise, at).weight_variance

    def theirs() -> tuple[Any, Any]:
        fit = Laplace(model, "regression", "all", "full", prior_precision=0.1)
        fit.fit(loader)
        return fit.log_marginal_likelihood(), fit(inputs)[1]

    gap = max(
        relative_error(np.ravel(b.detach().numpy()), np.ravel(a))
        for a, b in zip(ours(), theirs(), strict=True)
    )
    name = f"Laplace, N = {30 * scale}, variance at {len(at)}"
    yield Race(name, "laplace-torch", ours, theirs, 20, f"differ by {gap:.0e}")


WORKLOADS = (mixture_density, regression, surface, hessian, laplace_band)
