"""A damaged cue rolling downhill, flip by flip, to whatever the weights hold."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, bars, chart, images, line, points, rule, span
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hopfield.memories import (
    MOST_STORED,
    SPIN_KEYS,
    UNITS,
    Memories,
    Stored,
    Verdict,
    brushed,
    gallery,
    overlap_chart,
    painted_over,
    square,
    stored,
    unpainted,
    verdict,
    weight_picture,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import cells, choice, picked, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins, random_spins
from engine.spins.recall import (
    Descent,
    Kind,
    corrupted,
    descend_by_flips,
    descend_together,
    mixture,
    overlaps,
)
from engine.spins.storage import store

UPDATES = {
    "units": "Unit by unit",
    "sweeps": "Sweep by sweep",
    "together": "All at once",
}
FILLERS = {"random": "Random", "blank": "Blank"}
SOURCES = {"memory": "A memory", "mixture": "A mixture of three"}


@dataclass(frozen=True)
class Recall(Memories):
    noise: float = slider(
        "Share flipped", 0.3, 0, 1, "Units of the cue that are flipped.", step=0.01
    )
    mask: float = slider("Share masked", 0, 0, 1, "Lost, from the bottom up.", step=0.01)
    filler: str = choice(
        "Masked units",
        "random",
        FILLERS,
        "Blank is not neutral: it votes for −1. With none masked, this masks half.",
    )
    update: str = choice(
        "Updates", "units", UPDATES, "The first two are asynchronous, seen at two paces."
    )
    source: str = choice("Cue made from", "memory", SOURCES, "What the damage is done to.")
    target: int = picked("Cued memory", 0, 0, MOST_STORED - 1, "Click a memory to cue it.")
    scribble: bytes | None = cells("Painted cue", UNITS, 3, "Paint on the cue.")


def cue_of(settings: Recall) -> Spins:
    patterns = stored(settings).patterns
    clean = mixture(patterns[:3]) if settings.source == "mixture" else patterns[_target(settings)]
    cue = corrupted(clean, settings.noise, random(settings.seed, "noise"))
    masked = np.arange(UNITS) >= UNITS - round(settings.mask * UNITS)
    guesses = random_spins(UNITS, random(settings.seed, "mask"))
    cue[masked] = guesses[masked] if settings.filler == "random" else -1
    return painted_over(cue, settings.scribble)


def descent_from(model: SpinModel, cue: Spins, update: str, seed: int) -> Descent:
    if update == "together":
        return descend_together(model, cue)
    descent = descend_by_flips(model, cue, random(seed, "order"))
    return descent.by_sweeps() if update == "sweeps" else descent


def scene(settings: Recall) -> Scene:
    memory, target, cue = stored(settings), _target(settings), cue_of(settings)
    descent = descent_from(memory.model, cue, settings.update, settings.seed)
    states, energies = descent.states, memory.model.energy(descent.states)
    m, end = overlaps(states, memory.patterns), verdict(states[-1], memory)
    by_flip = settings.update == "units"
    outcome = "2-cycle" if descent.period == 2 else end.word
    waiting = len(states) - 1
    return Scene(
        figures={
            "cue": images("Cue", square(cue)),
            "weights": weight_picture("Weights", memory.model.couplings, memory.model),
            "state": images(
                Frames(
                    [
                        "Start: the cue",
                        *["Recalling…"] * (waiting - 1),
                        _title(end, descent, memory),
                    ]
                ),
                square(Frames(states)),
                keys=SPIN_KEYS,
                ringed=Frames(descent.flipped),
            ),
            "memories": gallery("Memories", memory, target),
            "overlaps": overlap_chart(
                "Overlap with every memory",
                memory.names,
                [
                    bars(-np.arange(settings.stored), Frames(m), "Now", horizontal=True),
                    points(m[0], -np.arange(settings.stored), "Cue", symbol="diamond"),
                ],
            ),
            "energy": _energy(descent, energies, memory.model.energy(memory.patterns[target])),
        },
        layout="cue state overlaps / weights state energy / weights memories energy",
        columns=(1, 1.75, 1.5),
        rows=(2.1, 1, 1.05),
        timeline=Timeline(
            "Update" if by_flip else "Sweep",
            np.round(descent.sweeps * (UNITS if by_flip else 1)),
            seconds=float(np.clip(waiting * (0.07 if by_flip else 0.8), 2, 10)),
        ),
        readouts={
            "energy": Readout("Energy", Frames(energies), decimals=1, colour="fit"),
            "overlap": Readout("Overlap with the cued", Frames(m[:, target]), decimals=2),
            "wrong": Readout(
                "Units wrong", Frames((states != memory.patterns[target]).sum(axis=1))
            ),
            "outcome": Readout("Ends in", outcome),
            "sweeps": Readout("Sweeps", descent.sweeps[-1]),
        },
        message=Frames([*_commentary(descent, energies), _conclusion(end, descent, target)]),
        results={"recall": {"sweep": descent.sweeps, "energy": energies, "overlap": m[:, target]}},
    )


def _target(settings: Recall) -> int:
    return min(settings.target, settings.stored - 1)


def _title(end: Verdict, descent: Descent, memory: Stored) -> str:
    if descent.period == 2:
        return "Never settles: a 2-cycle"
    name = memory.names[end.nearest]
    return {
        Kind.MEMORY: f"Recalled: {name}",
        Kind.INVERSE: f"Settled: {name}, inverted",
        Kind.MIXTURE: "Stuck in a mixture",
        Kind.OTHER: "Stuck in something else",
    }[end.kind]


def _energy(descent: Descent, energies: Array, memory_energy: Array) -> Figure:
    return chart(
        "Energy",
        Axis("Sweeps", (0, max(3, descent.sweeps[-1]) * 1.03), follow=True),
        Axis("E", span(energies, memory_energy, [0, -UNITS / 2], pad=0.02), follow=True),
        [
            rule("Cued memory", "truth", y=memory_energy),
            line(descent.sweeps, energies, "State", upto=Frames(np.arange(len(energies)))),
            points(
                Frames(descent.sweeps, glide=True),
                Frames(energies, glide=True),
                colour="focus",
                size=13,
            ),
        ],
    )


def _commentary(descent: Descent, energies: Array) -> list[str]:
    """A sentence for every frame but the last."""
    said = ["Each unit will take the sign of its field h. If h is exactly 0, it stays as it is."]
    flips = (descent.states[1:] != descent.states[:-1]).sum(axis=1).tolist()
    changes = np.diff(energies).tolist()
    for row, unit in enumerate(descent.flipped[1:-1].tolist()):
        moved = f"the energy {'rises' if changes[row] > 0 else 'falls'} by {abs(changes[row]):.2f}"
        if unit < 0:
            said.append(f"In sweep {row + 1}, {flips[row]} of {UNITS} units flip, and {moved}.")
        else:
            was, now = "−+" if descent.states[row + 1, unit] > 0 else "+−"
            field = f"{now}{abs(changes[row]) / 2:.2f}"
            said.append(
                f"Unit {unit + 1} was {was}1 in a field h = {field}. It flips, and {moved}."
            )
    return said


def _conclusion(end: Verdict, descent: Descent, target: int) -> str:
    if descent.period == 2:
        return (
            "Two states now follow each other for ever. Each unit answers a state that the others "
            "are leaving at the same moment. One at a time, that cannot happen."
        )
    remark = {
        Kind.MEMORY: "Press Play to watch it roll down."
        if end.nearest == target
        else "The cue lay in that memory's basin.",
        Kind.INVERSE: "Flipping every unit leaves the energy the same, so each memory has this twin.",
        Kind.MIXTURE: "Nobody stored it, but no single flip leads lower.",
        Kind.OTHER: "No single flip leads lower, so descent can do no more.",
    }[end.kind]
    return f"It settled in {end.phrase}. {remark}"


def _scribble(settings: Recall, gesture: Gesture) -> Recall:
    return replace(
        settings, scribble=brushed(settings.scribble, 1, cue_of(settings)[None], gesture)
    )


def _choose(settings: Recall, gesture: Gesture) -> Recall:
    return replace(settings, target=gesture.handle or 0, source="memory", scribble=None)


def reproduce(
    patterns: Spins, learning: str, cue: Spins, update: str, seed: int
) -> dict[str, float]:
    model = store(patterns, learning)
    descent = descent_from(model, cue, update, seed)
    return {"energy": float(model.energy(descent.states[-1])), "sweeps": descent.sweeps[-1]}


def _script(settings: Recall) -> partial[dict[str, float]]:
    patterns, cue = stored(settings).patterns, cue_of(settings)
    return partial(reproduce, patterns, settings.rule, cue, settings.update, settings.seed)


VIEW = View(
    name="recall",
    title="Recall",
    settings=Recall,
    scene=scene,
    script=_script,
    main=("noise", "mask", "stored", "family", "rule"),
    gestures={
        "cue": Action("Paint on it", _scribble),
        "memories": Action("Click one to cue it", _choose, replay=True),
    },
    after={
        "family": unpainted,
        "picture": unpainted,
        "filler": lambda settings, _: replace(settings, mask=settings.mask or 0.5),
    },
    presets=(
        Preset(
            "Half a picture",
            "The lower half of the cue is lost. The upper half votes, through the weights, on what "
            "belongs there: the memory is found by its content, not by an address.",
            Recall(noise=0, mask=0.5),
        ),
        Preset(
            "Sweep by sweep",
            "Each step of the player now visits all 256 units once. The first sweep does nearly all "
            "of the work, and the last only confirms that nothing wants to flip.",
            Recall(noise=0.35, update="sweeps"),
        ),
        Preset(
            "The inverse",
            "With more than half of its units flipped, the cue is nearer the negative. Nobody stored "
            "that, but E(−s) = E(s), so every memory comes with its inverse.",
            Recall(noise=0.7),
        ),
        Preset(
            "Failure: letters under Hebb's rule",
            "Even a perfect cue is spoilt. Letters share most of their units, so their crosstalk adds "
            "up instead of cancelling, and all of them drain into one smudge.",
            Recall(family="letters", noise=0),
        ),
        Preset(
            "The cure: letters by pseudo-inverse",
            "The same letters, and a noisy cue. The pseudo-inverse rule takes their overlaps into "
            "account, so each is a fixed point. The price: a weight no longer depends on its two units alone.",
            Recall(family="letters", noise=0.15, rule="pseudo_inverse"),
        ),
        Preset(
            "Failure: a mixture",
            "The majority vote of three memories is a valley too, shallower than theirs and about "
            "half like each. Descent cannot leave it. The next lesson's heat can.",
            Recall(source="mixture", noise=0.1),
        ),
        Preset(
            "Failure: a 2-cycle",
            "All units update at once, from a cue exactly between the memory and its inverse. Every "
            "unit flips, and then flips back, for ever. Under More settings, go unit by unit.",
            Recall(stored=1, noise=0.5, update="together"),
        ),
    ),
)
