"""The hand-over between the canvas and Plotly."""

import numpy as np
import pytest

from basins.figures.charts import Axis
from tools.browser import at_rest, place, visit


@pytest.mark.parametrize(
    ("link", "picture"),
    [
        ("error_bars?view=two_weights", '[data-figure="weights"] .picture'),
        ("error_surface?view=relief", ".picture:has(.solid)"),
    ],
)
def test_a_figure_may_go_while_it_is_being_zoomed_or_turned(page, address, link, picture):
    visit(page, f"{address}/{link}")
    page.locator(f"{picture} .plot").evaluate("(plot) => { window.gone = plot; }")
    start, end = (place(page.locator(picture), share, share) for share in (0.4, 0.7))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.evaluate("document.querySelector('.tabs button').click()")
    page.wait_for_selector(f'[data-stage]:not([data-view="{link.split("=")[1]}"])')
    page.wait_for_timeout(1200)
    page.mouse.move(*start, steps=3)
    page.mouse.move(*end, steps=3)
    page.mouse.up()
    at_rest(page)
    assert page.locator(".dragcover").count() == 0
    # It must still be freed, or Plotly keeps it for good.
    page.wait_for_function("gone._fullLayout === undefined")


def random_axes(rng):
    for _ in range(60):
        centre, half = rng.normal(size=2) * 10 ** rng.uniform(-6, 6) * [rng.integers(4), 1]
        yield Axis("x", (centre - abs(half), centre + abs(half)))
    for _ in range(40):
        low = rng.integers(-16, 8) / 2
        yield Axis("x", (10**low, 10 ** (low + rng.choice([0.5, 1, 1.5, 3, 7.5, 20]))), log=True)
    yield Axis("x", (1990, 2024))
    yield Axis("x", (0, 1))
    yield Axis("x", (0, 2.5), ticks={0: "none", 2: "two", 3: "out of range"})


def test_painted_ticks_are_the_ones_that_plotly_chooses(page, address):
    visit(page, f"{address}/error_bars")
    rng = np.random.default_rng(0)
    cases = [(axis.spec(), int(rng.integers(200, 900))) for axis in random_axes(rng)]
    pairs = page.evaluate(
        """async (cases) => {
          const { ticks } = await import("/stage/figures/paint-axes.js");
          const { axisStyle } = await import("/stage/figures/plotly.js");
          const [plot, pairs] = [document.body.appendChild(document.createElement("div")), []];
          const written = ({ text, exponent }) => (exponent ? `${text}<sup>${exponent}</sup>` : text);
          for (const [spec, side] of cases) {
            const axis = () => axisStyle(structuredClone(spec), { colours: {}, zoom: 1, type: 15 });
            const margin = { l: 0, r: 0, t: 0, b: 0, autoexpand: false };
            const layout = { xaxis: axis(), yaxis: axis(), width: side, height: side, margin, separators: "." };
            await Plotly.react(plot, [], layout);
            for (const direction of "xy") pairs.push([
              ticks(spec, direction, side).map(written),
              plot._fullLayout[`${direction}axis`]._vals.map(({ text }) => text)]);
          }
          return pairs;
        }""",
        cases,
    )
    for ours, plotlys in pairs:
        assert ours == plotlys
