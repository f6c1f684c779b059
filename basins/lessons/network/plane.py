"""Pictures over the plane of two inputs."""

from collections.abc import Callable

import numpy as np

from basins.figures import Axis, Mark, chart, heatmap
from basins.lessons.network.editing import handles
from basins.lessons.network.moments import Moments
from basins.lessons.network.wiring import wiring_figure
from basins.scene import Figure
from basins.settings import several
from engine.arrays import Array
from engine.objectives import grid

LIMITS = (-1.15, 1.15)
CELLS, COARSER = 55, 3  # across the large picture; a unit's box takes every third
TICKS = np.linspace(*LIMITS, CELLS)
INPUTS = grid(TICKS, TICKS).reshape(-1, 2)
# A box's first row is its top.
IN_A_BOX = np.arange(CELLS**2).reshape(CELLS, CELLS)[::-COARSER, ::COARSER]
PLACE = ((-3.0, 3.0), (-3.0, 3.0))  # noise can carry a point out of the picture
FEATURES = {
    "x1": "x₁",
    "x2": "x₂",
    "x1*x1": "x₁²",
    "x2*x2": "x₂²",
    "x1*x2": "x₁x₂",
    "sinx1": "sin 2πx₁",
    "sinx2": "sin 2πx₂",
}


def features() -> tuple[str, ...]:
    return several("Input features", ("x1", "x2"), FEATURES, "Or click them in the diagram.")


def plane_pictures(
    moments: Moments, title: str, prediction: Callable[[Array], list[Mark]], data: list[Mark]
) -> dict[str, Figure]:
    """`prediction` draws y, of shape (moments, K, rows, columns). A chosen unit takes its place."""
    layers = moments.responses(INPUTS)
    fields = [layer.reshape(*layer.shape[:2], CELLS, CELLS) for layer in layers]
    if moments.chosen_unit:
        layer, unit = moments.chosen_unit
        title = f"Unit {unit + 1} of hidden layer {layer + 1}"
        z = fields[layer][:, unit]
        reach = max(1.0, float(np.nan_to_num(np.abs(z[-1])).max()))
        under = [heatmap(TICKS, TICKS, moments.shown(z), "z", "classes", (-reach, reach))]
    else:
        under = prediction(fields[-1])
    across, up = moments.settings.axes(Axis("x₁", LIMITS), Axis("x₂", LIMITS))
    boxes = IN_A_BOX.ravel()
    return {
        "diagram": wiring_figure(
            moments, INPUTS[boxes], [layer[..., boxes] for layer in layers], IN_A_BOX.shape
        ),
        "fit": chart(
            title,
            across,
            up,
            [
                *under,
                *data,
                handles(moments.settings),
            ],
        ),
    }
