"""The settings of a network that can be built, trained and edited by hand, whatever its task."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from basins.figures import Axis
from basins.optimiser_choices import OPTIMISERS, USES_RATE
from basins.own_data import GENERATED, OwnData, Variable, WithTable, own_data
from basins.own_data.square import in_the_square
from basins.settings import Rows, choice, count, picked, rows, slider, toggle
from engine.arrays import Array
from engine.feedforward import ACTIVATIONS, Network
from engine.feedforward.tasks import Task, held_out
from engine.scaling import Units

DEEPEST, WIDEST, LONGEST = 5, 8, 10_000
MOST_POINTS = 400
HEAVIEST = 1000.0  # of a weight set by hand
ACTIVATION_LABELS = {"tanh": "tanh", "logistic": "Logistic", "relu": "ReLU", "linear": "Linear"}
MADE_UP = {"data": GENERATED}
NO_COLUMN = Variable("No second input: always 0", Units(), (-1, 1))
WITH_MEMORY = ("momentum", "adam")

# A setting carries over between views only if they inherit one declaration. Each view makes its
# own of the following, which have another default there or mean nothing in another network.


def depth(default: int) -> int:
    return count("Hidden layers", default, 0, DEEPEST, "With none, the model is linear.")


def width(default: int) -> int:
    help = "For every layer. The buttons over the diagram change one layer."
    return count("Units in a layer", default, 1, WIDEST, help)


def optimiser(default: str) -> str:
    return choice("Optimiser", default, OPTIMISERS, "How gradients become steps.")


def steps(default: int) -> int:
    return count("Training steps", default, 1, LONGEST, "How long it trains.", log=True)


def noise(default: float) -> float:
    help = "The standard deviation of the generated noise."
    return slider("Noise", default, 0, 0.5, help, when=MADE_UP)


def size(default: int) -> int:
    return count("Data points", default, 4, 300, "Training and test points together.", when=MADE_UP)


def test_share(default: int) -> int:
    help = "The points that training never sees."
    return count("Test share, %", default, 0, 90, help, when=MADE_UP)


def layer_widths() -> Rows | None:
    return rows("Layer widths", ((1, WIDEST),), DEEPEST, "Widths set layer by layer.")


def weight_edits() -> Rows | None:
    columns = ((0, LONGEST), (0, 999), (-HEAVIEST, HEAVIEST))
    return rows("Edited weights", columns, 60, "The step, the weight and its new value.")


def chosen_weight() -> int:
    return picked("Chosen weight", -1, -1, 999, "The weight being edited. A bias picks its unit.")


def placed_points(*columns: tuple[float, float]) -> Rows | None:
    help = "Points placed by hand: inputs, target, and 1 for a test point."
    return rows("Points", (*columns, (0, 1)), MOST_POINTS, help)


@dataclass(frozen=True, eq=False)
class Data:
    x: Array  # (N, D)
    t: Array  # (N,): values, or class labels


@dataclass(frozen=True)
class Workbench(WithTable, ABC):
    MOST_CLASSES: ClassVar[int] = 0
    FEATURES: ClassVar[Mapping[str, str]]  # the engine's name → the label

    rate: float = slider(
        "Learning rate η",
        0.05,
        1e-4,
        10,
        "The length of a step. The last three optimisers choose their own.",
        log=True,
        when={"optimiser": USES_RATE},
    )
    depth: int = depth(2)
    width: int = width(4)
    activation: str = choice("Activation", "tanh", ACTIVATION_LABELS, "The hidden units' h(a).")
    optimiser: str = optimiser("adam")
    minibatches: bool = toggle(
        "Use minibatches", False, "Read a few points a step.", when={"optimiser": WITH_MEMORY}
    )
    batch: int = count(
        "Batch size",
        10,
        1,
        100,
        "The points in a minibatch.",
        when={"optimiser": ("sgd", *WITH_MEMORY)},
    )
    steps: int = steps(150)
    l1: float = slider("L1 penalty", 0, 0, 0.1, "Drives some weights to zero.", log=True)
    l2: float = slider("L2 penalty", 0, 0, 0.1, "Weight decay: shrinks them all.", log=True)
    noise: float = noise(0.05)
    size: int = size(200)
    test_share: int = test_share(40)
    features: tuple[str, ...] = ()
    points: Rows | None = None
    widths: Rows | None = None
    edits: Rows | None = None
    weight: int = -1

    @property
    def task(self) -> Task:
        return Task()

    @abstractmethod
    def generate(self) -> tuple[Array, Array]:
        """Inputs (N, D) and targets (N,)."""

    @property
    def hidden(self) -> list[int]:
        own = [round(units) for (units,) in self.widths or ()]
        return [*own, *[self.width] * self.depth][: self.depth]

    @property
    def network(self) -> Network:
        widths = len(self.features), *self.hidden, self.task.outputs
        return Network.dense(*widths, activation=ACTIVATIONS[self.activation])

    @property
    def own(self) -> OwnData | None:
        own = own_data(
            self, inputs=(1, self.dimensions), classes=self.MOST_CLASSES, most=MOST_POINTS
        )
        return own and in_the_square(own)

    @property
    def has_truth(self) -> bool:
        return self.points is None and self.data == GENERATED

    def axes(self, *plain: Axis) -> list[Axis]:
        """For the inputs and then the target, with a table's names and units if there is one."""
        if not (own := self.own):
            return list(plain)
        inputs = (*own.inputs, NO_COLUMN)[: self.dimensions]
        pairs = zip(plain, (*inputs, own.target), strict=False)
        return [replace(axis, title=column.name, units=column.units) for axis, column in pairs]

    def table(self) -> Array:
        """Every generated or placed point as a row: its inputs, its target, and 1 if it is held out."""
        if self.points is not None:
            return np.array(self.points).reshape(-1, self.dimensions + 2)
        x, t = self.generate()
        return np.column_stack([x, t, held_out(len(t), self.test_share / 100)])

    @property
    def dimensions(self) -> int:
        return 2 if "x2" in self.FEATURES else 1

    def split(self) -> tuple[Data, Data]:
        """The training set and the test set."""
        if own := self.own:
            missing = ((0, 0), (0, self.dimensions - len(own.inputs)))
            x, held_x = np.pad(own.x, missing), np.pad(own.held_x, missing)
            return Data(x, own.t), Data(held_x, own.held_t)
        table = self.table()
        train, test = table[table[:, -1] < 0.5], table[table[:, -1] >= 0.5]
        return Data(train[:, :-2], train[:, -2]), Data(test[:, :-2], test[:, -2])
