"""The stored patterns and their network: settings, painting, and the pictures that views share."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import TypeVar

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, chart, images, key, rule
from basins.figures.marks import Values
from basins.frames import Frames, lift
from basins.gestures import stroke
from basins.lesson import Gesture
from basins.own_data import WithPicture, own_picture
from basins.scene import Figure
from basins.settings import cells, choice, count
from engine.randomness import random
from engine.scaling import two_tone
from engine.spins import SpinModel, Spins
from engine.spins.glyphs import GLYPHS, SIDE, glyph_patterns
from engine.spins.recall import Kind, identify
from engine.spins.storage import store

UNITS = SIDE * SIDE
MOST_STORED = 40
MOST_NAMED = 8  # with more patterns than this, their names no longer fit
FAMILIES = {"icons": "Icons", "letters": "Letters", "random": "Random", "blank": "Blank, to paint"}
RULE_NAMES = {"hebb": "Hebb", "storkey": "Storkey", "pseudo_inverse": "Pseudo-inverse"}
SPIN_KEYS = (key("+1", "ink"), key("−1", "grid"))
UNTOUCHED, INK, PAPER = range(3)


@dataclass(frozen=True)
class Memories(WithPicture):
    family: str = choice("Patterns", "icons", FAMILIES, "Random ones follow when a set runs out.")
    stored: int = count("Patterns stored", 5, 1, MOST_STORED, "How many share the same weights.")
    rule: str = choice("Learning rule", "hebb", RULE_NAMES, "How patterns become weights.")
    painted: bytes | None = cells("Painted patterns", MOST_STORED * UNITS, 3, "Changes by hand.")


M = TypeVar("M", bound=Memories)


@dataclass(frozen=True, eq=False)
class Stored:
    patterns: Spins  # (P, N)
    names: list[str]
    model: SpinModel


def stored(settings: Memories) -> Stored:
    """A visitor's picture takes the first pattern's place."""
    shared = {item.name: getattr(settings, item.name) for item in fields(Memories)}
    return _stored(replace(Memories(**shared), hide=()))


@cached
def _stored(settings: Memories) -> Stored:
    size, known = settings.stored, list(GLYPHS.get(settings.family, ()))
    names = [known[mu] if mu < len(known) else f"no. {mu + 1}" for mu in range(size)]
    if settings.family == "blank":
        drawn = np.full((size, UNITS), -1, dtype=np.int8)
    else:
        drawn = glyph_patterns(settings.family, size, random(settings.seed, "patterns"))
    if (picture := own_picture(settings, SIDE, SIDE)) is not None:
        drawn[0], names[0] = two_tone(picture).ravel(), "yours"
    patterns = painted_over(drawn, settings.painted)
    return Stored(patterns, names, store(patterns, settings.rule))


def painted_over(states: Spins, paint: bytes | None) -> Spins:
    if paint is None:
        return states
    layer = np.frombuffer(paint, np.uint8, states.size).reshape(states.shape)
    return np.select([layer == INK, layer == PAPER], [1, -1], states).astype(np.int8)


def brushed(paint: bytes | None, most: int, shown: Spins, gesture: Gesture) -> bytes:
    """The paint after a stroke on one of `shown`. It gives the opposite of the cell first pressed."""
    layer = np.frombuffer(paint or bytes(most * UNITS), np.uint8).reshape(most, SIDE, SIDE).copy()
    index = min(gesture.handle or 0, len(shown) - 1)
    column, row = gesture.path[0].astype(int).clip(0, SIDE - 1)
    erasing = gesture.remove or shown[index, row * SIDE + column] > 0
    layer[index, stroke(gesture, (SIDE, SIDE))] = PAPER if erasing else INK
    return layer.tobytes()


def unpainted(settings: M, _: Gesture) -> M:
    return replace(settings, painted=None)


def square(states: Spins | Frames) -> Values:
    """States (..., N) as pictures."""
    return lift(lambda s: s.reshape(*s.shape[:-1], *[round(s.shape[-1] ** 0.5)] * 2), states)


def gallery(title: str, memory: Stored, framed: int = -1) -> Figure:
    captions = memory.names if len(memory.names) <= MOST_NAMED else ()
    return images(title, square(memory.patterns), captions=captions, framed=framed)


def weight_picture(title: str, weights: Values, model: SpinModel, ringed: int = -1) -> Figure:
    sample = np.abs(model.couplings[::5])
    limit = float(min(sample.max(), 3 * sample.mean())) or 1.0
    return images(
        title, weights, "signed", (-limit, limit), name="J", ends=("−", "+"), ringed=ringed
    )


def overlap_chart(
    title: str, names: list[str], marks: Iterable[Mark], named: int = MOST_NAMED
) -> Figure:
    """Horizontal bars, pattern μ at height −μ. There is room for `named` names."""
    every = -(-len(names) // named)
    ticks = {float(-mu): names[mu] for mu in range(0, len(names), every)}
    return chart(
        title,
        Axis("Overlap m", (-1.05, 1.05)),
        Axis("", (0.4 - len(names), 0.6), ticks=ticks, follow=True),
        [*marks, rule(x=0, width=1, dash="solid")],
    )


@dataclass(frozen=True)
class Verdict:
    """What a state is: in a word or two, and in a phrase."""

    kind: Kind
    nearest: int
    word: str
    phrase: str


def verdict(state: Spins, memory: Stored) -> Verdict:
    found = identify(state, memory.patterns)
    kind, nearest = Kind(int(found.kind)), int(found.ranked[0])
    name, wrong = memory.names[nearest], round((1 - float(found.match)) * UNITS / 2)
    parts = sorted(zip(found.ranked[: found.parts], found.signs, strict=False))
    vote = " ".join(f"{'+' if sign > 0 else '−'} {memory.names[mu]}" for mu, sign in parts)
    flaws = f", but for {wrong} unit{'s' * (wrong > 1)}" if wrong else ""
    word, phrase = {
        Kind.MEMORY: ("Memory", f"the memory “{name}”{flaws}"),
        Kind.INVERSE: ("Inverse", f"the inverse of “{name}”{flaws}"),
        Kind.MIXTURE: ("Mixture", f"a mixture, {vote.removeprefix('+ ')}{flaws}"),
        Kind.OTHER: ("Other", "a state that is no memory, inverse or simple mixture"),
    }[kind]
    return Verdict(kind, nearest, word, phrase)
