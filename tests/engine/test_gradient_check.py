import numpy as np
import pytest

from engine.feedforward import Bernoulli, Categorical, DataError, Gaussian, Network, layers, predict
from engine.feedforward.gradient_check import (
    central_differences,
    forward_differences,
    gradient_costs,
    in_single_precision,
)
from engine.feedforward.modules import InSeries, output_jacobian
from engine.randomness import random


def test_differences_of_a_cubic_have_their_textbook_errors():
    w, epsilon = np.array([1.0, -2.0]), np.array([[0.1], [0.01]])

    def cubic(w):
        return (w**3).sum(axis=-1)

    central = 3 * w**2 + epsilon**2
    np.testing.assert_allclose(central_differences(cubic, w, epsilon[:, 0]), central)
    np.testing.assert_allclose(
        forward_differences(cubic, w, epsilon[:, 0]), central + 3 * w * epsilon
    )


def test_single_precision_keeps_about_seven_digits():
    rng, network = random(0, "data"), Network.dense(2, 3, 1)
    error = DataError(network, Gaussian(), rng.random((9, 2)), rng.random(9))
    w = network.initial_weights(rng, (20,))
    assert 1e-9 < np.abs(in_single_precision(error)(w) / error.value(w) - 1).max() < 1e-5


def test_the_costs_are_those_of_the_products_really_made(monkeypatch):
    made = []

    def counted(name, terms):
        product = getattr(layers.Dense, name)

        def counting(layer, *arguments):
            result = product(layer, *arguments)
            made.append(result.size * getattr(layer, terms))
            return result

        monkeypatch.setattr(layers.Dense, name, counting)

    counted("apply", "inputs")
    counted("pull_back", "units")
    network = Network.dense(3, 5, 4, 2)
    error, w = (
        DataError(network, Gaussian(), np.ones((1, 3)), np.ones((1, 2))),
        np.ones(network.size),
    )
    costs = gradient_costs(network)
    for name, method in {"forward": forward_differences, "central": central_differences}.items():
        method(error.value, w, 1e-5)
        assert sum(made) == costs[name]
        made.clear()
    error.gradient(w)
    assert sum(made) + network.size == costs["backprop"]  # and one δz for each weight


@pytest.mark.parametrize("likelihood", [Gaussian(), Bernoulli(), Categorical()])
def test_the_jacobian_of_the_outputs(likelihood):
    rng, network = random(0, "data"), Network.dense(2, 4, 3)
    w, x = network.initial_weights(rng), rng.standard_normal((5, 2))
    changes = [
        predict(network, w, x + nudge, likelihood) - predict(network, w, x - nudge, likelihood)
        for nudge in 1e-5 * np.eye(2)
    ]
    expected = np.stack(changes, axis=-1) / 2e-5
    np.testing.assert_allclose(output_jacobian(network, w, x, likelihood), expected, atol=1e-8)


def test_the_gradient_through_a_second_module():
    rng, first, second = random(0, "data"), Network.dense(2, 3, 4), Network.dense(4, 3, 2)
    w, second_w = first.initial_weights(rng), second.initial_weights(rng)
    x, t = rng.standard_normal((2, 6, 2))

    def error(batch):
        y = np.array([predict(second, second_w, z) for z in predict(first, batch, x)])
        return 0.5 * ((y - t) ** 2).sum(axis=(1, 2))

    value, gradient = InSeries(first, second, second_w, x, t).value_and_gradient(w)
    assert value == pytest.approx(error(w[None])[0])
    np.testing.assert_allclose(gradient, central_differences(error, w, 1e-5), atol=1e-7)
