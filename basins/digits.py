"""The handwritten digits that come with scikit-learn, split once for every lesson."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Integers
from engine.randomness import random

TRAINING = 1200  # of 1,797
CREDIT = (
    "The digits are the *Optical Recognition of Handwritten Digits* data of E. Alpaydin and "
    "C. Kaynak (UCI Machine Learning Repository, 1998), as bundled with scikit-learn."
)


class Digits(NamedTuple):
    images: Array  # (N, side, side), from 0 for paper to 1 for ink
    labels: Integers


@cache
def digits() -> tuple[Digits, Digits]:
    """The training and the test digits, 8 × 8. Each runs 0, 1, … 9, 0, … so any prefix is balanced."""
    from sklearn.datasets import load_digits  # slow to import, and most lessons never need it

    pixels, labels = load_digits(return_X_y=True)
    shuffled = random(0, "digits").permutation(len(labels))
    turn = np.cumsum(np.eye(10)[labels[shuffled]], axis=0)[np.arange(len(labels)), labels[shuffled]]
    order = shuffled[np.lexsort((labels[shuffled], turn))]
    images = pixels.reshape(-1, 8, 8) / 16
    training, test = (Digits(images[part], labels[part]) for part in np.split(order, [TRAINING]))
    return training, test
