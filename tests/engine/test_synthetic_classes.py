import numpy as np
import pytest

from engine.randomness import random
from engine.synthetic_classes import CLASS_SHAPES, one_of_k, xor


@pytest.mark.parametrize("shape", CLASS_SHAPES.values())
@pytest.mark.parametrize("classes", [2, 3, 4])
def test_classes_are_balanced_apart_and_stable(shape, classes):
    x, labels = shape(240, 0, random(0, "data"), classes)
    assert np.abs(x).max() < 1
    assert (one_of_k(labels, classes).sum(axis=0) == 240 / classes).all()
    assert np.linalg.norm(x - x[:, None], axis=-1)[labels != labels[:, None]].min() > 0.02
    few, _ = shape(50, 0.1, random(0, "data"), classes)
    many, _ = shape(240, 0.2, random(0, "data"), classes)
    np.testing.assert_allclose(2 * (few - x[:50]), (many - x)[:50], atol=1e-12)


def test_two_class_xor_is_the_sign_of_the_product():
    x, labels = xor(200, 0, random(1, "data"))
    assert ((x.prod(axis=1) < 0) == labels).all()
