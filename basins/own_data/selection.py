"""From a table and a choice of columns to standardised arrays for a lesson."""

from dataclasses import dataclass

import numpy as np

from basins.caching import cached
from basins.figures import Axis
from basins.own_data.pictures import Picture
from basins.own_data.reading import FEWEST_ROWS
from basins.own_data.samples import sample
from basins.own_data.settings import GENERATED, UPLOAD, Source, WithPicture, WithTable
from basins.own_data.table import Column, Table
from basins.settings import SettingError
from engine.arrays import Array
from engine.randomness import random
from engine.scaling import Units

MOST_HELD_OUT = 1000
NO_FILE = "This link uses a {0} that its author uploaded, and a link never holds the file. Press {1} to choose it here."


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    units: Units
    limits: tuple[float, float]  # the smallest and largest standardised values

    def axis(self, pad: float = 0.1) -> Axis:
        """Takes standardised marks, and shows them in the file's units."""
        return Axis(self.name, self.padded(pad), units=self.units)

    def padded(self, pad: float = 0.1) -> tuple[float, float]:
        low, high = self.limits
        return low - pad * (high - low), high + pad * (high - low)


@dataclass(frozen=True, eq=False)
class OwnData:
    """Standardised inputs (N, D) and targets (N,). For classes, the targets index `labels`."""

    x: Array
    t: Array
    held_x: Array  # may have no rows
    held_t: Array
    inputs: tuple[Variable, ...]
    target: Variable
    labels: tuple[str, ...]
    most_inputs: int
    note: str  # which rows were used


def own_data(
    settings: WithTable, *, inputs: int | tuple[int, int] = 1, classes: int = 0, most: int = 300
) -> OwnData | None:
    """None for generated data. The same choice gives the same object, so it can key a cache.

    `inputs` is a count or a range; `classes` the most classes allowed, or 0 for a regression. At
    most `most` rows are fitted.
    """
    if settings.data == GENERATED:
        return None
    counts = (inputs, inputs) if isinstance(inputs, int) else inputs
    table = table_of(settings.data)
    return _select(
        table, settings.x, settings.t, counts, classes, most, settings.kept_back, settings.seed
    )


def own_picture(settings: WithPicture, rows: int, columns: int) -> Array | None:
    """Darkness from 0 to 1, or None if no picture is in use."""
    if settings.picture == GENERATED:
        return None
    if not isinstance(settings.picture.file, Picture):
        raise SettingError(NO_FILE.format("picture", "Picture"))
    return settings.picture.file.darkness(rows, columns)


def table_of(source: Source) -> Table:
    if source.name != UPLOAD.name:
        return sample(source.name)
    if not isinstance(source.file, Table):
        raise SettingError(NO_FILE.format("table", "Data"))
    return source.file


@cached
def _select(
    table: Table,
    x_names: tuple[str, ...],
    t_names: tuple[str, ...],
    counts: tuple[int, int],
    classes: int,
    most: int,
    kept_back: float,
    seed: int,
) -> OwnData:
    inputs, target = _choose(
        table,
        [_named(table, name) for name in x_names],
        [_named(table, name) for name in t_names],
        counts,
        classes,
    )
    values = np.column_stack([column.values for column in (*inputs, target)])
    values = values[np.isfinite(values).all(axis=1)]
    if len(values) < FEWEST_ROWS:
        raise SettingError(
            f"Only {len(values)} rows have a value in every chosen column; {FEWEST_ROWS} are needed."
        )
    values = values[np.lexsort(values.T)]  # so that the order of the file's rows changes nothing
    labels = _labels(target, values[:, -1], classes) if classes else ()
    variables = []
    for index, column in enumerate((*inputs, target)):
        if column is target and classes:
            values[:, index], units = np.unique(values[:, index], return_inverse=True)[1], Units()
        elif column is not target and np.ptp(values[:, index]) == 0:
            raise SettingError(
                f"Column “{column.name}” has the same value in every row, so it cannot be an input."
            )
        else:
            units = Units.of(values[:, index])
        values[:, index] = units.standardise(values[:, index])
        low, high = float(values[:, index].min()), float(values[:, index].max())
        variables.append(Variable(column.name, units, (low, high) if high > low else (-1.0, 1.0)))
    shuffled = random(seed, "rows").permutation(values)
    fitted = min(most, max(FEWEST_ROWS, len(values) - int(kept_back * len(values))))
    train, held = shuffled[:fitted], shuffled[fitted : fitted + MOST_HELD_OUT]
    note = _note(table, len(values), fitted, len(held))
    return OwnData(
        train[:, :-1],
        train[:, -1],
        held[:, :-1],
        held[:, -1],
        tuple(variables[:-1]),
        variables[-1],
        labels,
        counts[1],
        note,
    )


def _named(table: Table, name: str) -> Column:
    tidy = " ".join(name.split())
    for same in (lambda own: own == tidy, lambda own: own.casefold() == tidy.casefold()):
        if found := [column for column in table.columns if same(column.name)]:
            return found[0]
    if name.isdecimal() and 1 <= int(name[:9]) <= len(table.columns):
        return table.columns[int(name[:9]) - 1]
    names = ", ".join(f"“{column.name}”" for column in table.columns[:12])
    raise SettingError(f"The table has no column “{name[:40]}”. It has {names}.")


def _choose(
    table: Table, inputs: list[Column], targets: list[Column], counts: tuple[int, int], classes: int
) -> tuple[list[Column], Column]:
    """The given columns, completed: inputs from the left, the target from the right."""
    fewest, most = counts
    if len(inputs) > most or len(targets) > 1:
        raise SettingError(
            f"This view takes one target and at most {most} input{'s' * (most > 1)}."
        )
    spare = [column for column in table.columns if column not in (*inputs, *targets)]
    numbers = [column for column in spare if column.labels is None]
    if (
        numbers
        and numbers[0].counts_rows
        and len(numbers) > max(0, fewest - len(inputs)) + (not targets and not classes)
    ):
        numbers = numbers[1:]
    if not targets:
        choices = numbers
        if classes:
            words = [column for column in reversed(spare) if column.labels]
            choices = [
                column
                for column in (*numbers, *words)
                if 2 <= len(_distinct(column.values)) <= classes
            ]
        if not choices:
            wanted = f"with 2 to {classes} classes" if classes else "of numbers for the target"
            raise SettingError(
                f"This view needs a column {wanted}, and the table has none to spare."
            )
        # A class label makes a poor target for a regression, if there is anything else.
        graded = [
            column for column in choices[1:] if column.problem or len(_distinct(column.values)) > 3
        ]
        targets = (choices if classes else graded or choices)[-1:]
    numbers = [column for column in numbers if column is not targets[0]]
    inputs = inputs + numbers[: max(0, fewest - len(inputs)) if inputs else most]
    if len(inputs) < fewest:
        raise SettingError(
            f"This view needs {fewest} column{'s' * (fewest > 1)} of numbers as well as the target."
        )
    for column in (*inputs, *targets):
        if column.problem:
            raise SettingError(column.problem)
        if column.labels is not None and not (classes and column not in inputs):
            raise SettingError(f"Column “{column.name}” holds text, where this view needs numbers.")
    return inputs, targets[0]


def _distinct(values: Array) -> Array:
    return np.unique(values[np.isfinite(values)])


def _labels(target: Column, values: Array, classes: int) -> tuple[str, ...]:
    distinct = _distinct(values)
    if not 2 <= len(distinct) <= classes:
        allowed = "2" if classes == 2 else f"2 to {classes}"
        raise SettingError(
            f"Column “{target.name}” has {len(distinct)} classes, and this view takes {allowed}."
        )
    return tuple(target.labels[int(value)] if target.labels else f"{value:g}" for value in distinct)


def _note(table: Table, usable: int, fitted: int, held: int) -> str:
    used = f"a random {fitted} of {usable:,} rows" if fitted + held < usable else f"{fitted} rows"
    missing = len(table) - usable
    left_out = f"; {missing:,} with missing values left out" if missing else ""
    return " ".join((f"{table.name}: fitted on {used}, {held:,} held out{left_out}.", *table.notes))
