"""One colour-blind-safe palette (after Okabe and Ito), with fixed meanings, in light and dark.

Figures name colours by meaning. The stage looks them up, so a scene serves both themes.
"""

COLOURS = {  # meaning: (light, dark)
    "paper": ("#ffffff", "#11151c"),
    "panel": ("#f1f4f8", "#1c222d"),
    "grid": ("#e3e8ef", "#29313e"),
    "muted": ("#66707f", "#9aa5b5"),  # context: noise, guides, what is not in question
    "ink": ("#18202c", "#eef2f7"),  # text, and observed data
    "fit": ("#0068b0", "#56b4e9"),  # the lesson's own method; positive weights
    "rival": ("#cc4f00", "#ff9147"),  # what it is compared with; negative weights
    "truth": ("#008562", "#2fd0a0"),  # the exact answer
    "extra": ("#b04f8c", "#e89bc6"),  # a third method
    "focus": ("#d99400", "#ffd23f"),  # what is picked, or happening now
    "sky": ("#3fa3dd", "#b5e0f7"),
}

# For things that are merely different from one another. Pair each with a dash or a symbol.
SERIES = ("fit", "rival", "extra", "focus", "sky", "ink", "muted")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "solid", "dash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x")

# Evenly spaced stops, low to high. "colour/0.5" is that colour at half strength.
SCALES = {
    "amount": ("paper", "fit"),
    "density": ("fit/0", "fit/0.45", "fit/0.85"),
    "signed": ("rival", "paper", "fit"),
    "classes": ("rival/0.55", "rival/0", "fit/0.55"),
    "landscape": ("fit/0.62", "sky/0.34", "sky/0.08", "focus/0.16", "focus/0.42"),
    "terrain": ("fit", "sky", "grid", "focus"),
    "ink": ("panel", "ink"),
}

Scale = str | tuple[str, ...]  # a name from SCALES, or stops of one's own


def palette() -> dict[str, dict[str, str]]:
    return {
        mode: {name: pair[index] for name, pair in COLOURS.items()}
        for index, mode in enumerate(("light", "dark"))
    }


def colour(name: str) -> str:
    """How a figure spec refers to a colour of the palette."""
    if name.partition("/")[0] not in COLOURS:
        raise KeyError(f"No colour is called {name!r}; the palette has {', '.join(COLOURS)}.")
    return "@" + name


def colour_scale(scale: Scale) -> list[list[float | str]]:
    stops = SCALES[scale] if isinstance(scale, str) else scale
    return [[index / (len(stops) - 1), colour(stop)] for index, stop in enumerate(stops)]
