"""Screenshots at 1280 × 720, and what is wrong with their layout.

python -m tools.screenshots OUT error_bars "error_bars?view=hmc&alpha=1" [--presets] [--dark]
"""

import argparse
import re
from pathlib import Path

from basins.catalogue import lessons
from basins.links import to_query
from tools.browser import chromium, layout_faults, new_page, server, visit


def links(target: str, *, presets: bool) -> list[str]:
    """A lesson's name stands for each of its views; anything else is a link."""
    if target not in lessons():
        return [target]
    lesson = lessons()[target]
    shown = [view.settings() for view in lesson.views]
    shown += [preset.settings for view in lesson.views for preset in view.presets if presets]
    return list(dict.fromkeys(f"{target}?{to_query(lesson, settings)}" for settings in shown))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("targets", nargs="*", default=list(lessons()))
    parser.add_argument("--presets", action="store_true")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--notes", action="store_true", help="also the text below the stage")
    options = parser.parse_args()
    with server() as address, chromium() as browser:
        page, errors = new_page(browser, color_scheme="dark" if options.dark else "light")
        for link in (
            link for target in options.targets for link in links(target, presets=options.presets)
        ):
            visit(page, f"{address}/{link}")
            name = re.sub(r"[^\w.]+", "-", link.replace("view=", "")).strip("-")[:100]
            page.screenshot(path=options.out / f"{name}.png")
            print(options.out / f"{name}.png", *layout_faults(page), *errors, sep="\n    ")
            errors.clear()
            if options.notes:
                page.set_viewport_size({"width": 1280, "height": 3600})
                page.locator(".st-key-notes").screenshot(path=options.out / f"{name}-notes.png")
                page.set_viewport_size({"width": 1280, "height": 720})


if __name__ == "__main__":
    main()
