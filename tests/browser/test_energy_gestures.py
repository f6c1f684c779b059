"""The thermostat's open-ended timeline, and painting, with a real pointer."""

from tools.browser import at_rest, place, visit


def readout(page, name):
    return page.locator(f'[data-readout="{name}"] dd').inner_text().replace("−", "-")


def wait_for_sweep(page, condition):
    page.wait_for_function(
        f"Number(document.querySelector('.tick').textContent.split(' ')[1]) {condition}"
    )


def test_the_machine_runs_on_while_the_thermostat_is_held(page, address):
    visit(page, f"{address}/annealing?view=thermostat")
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for_sweep(page, "> 30")
    assert float(readout(page, "overlap")) < 0.6

    slider = page.locator('[data-setting="temperature"]')
    page.mouse.move(*place(slider, 0.2))
    page.mouse.down()
    page.mouse.move(*place(slider, 0.38), steps=8)
    wait_for_sweep(page, "> 650")  # beyond the first window, with the slider still held
    assert 0.5 < float(readout(page, "temperature")) < 0.7
    page.mouse.move(*place(slider, 0.01), steps=8)
    page.mouse.up()
    page.wait_for_function(
        "document.querySelector('[data-readout=overlap] dd').textContent.endsWith('1.00')"
    )

    page.get_by_role("button", name="Pause").click()
    at_rest(page)
    shown = [page.locator(".tick").inner_text(), readout(page, "nearest"), readout(page, "energy")]
    visit(page, page.url)
    assert shown == [
        page.locator(".tick").inner_text(),
        readout(page, "nearest"),
        readout(page, "energy"),
    ]

    page.locator('[data-setting="source"]').select_option("cue")
    wait_for_sweep(page, "=== 0")


def test_a_painted_memory_is_carried_over_and_recalled(page, address):
    visit(page, f"{address}/hopfield?view=weights&family=blank&stored=1")
    picture = page.locator('[data-figure="memories"] .picture')
    page.mouse.move(*place(picture, 0.3, 0.2))
    page.mouse.down()
    page.mouse.move(*place(picture, 0.7, 0.8), steps=5)
    page.mouse.up()
    at_rest(page)
    page.get_by_role("button", name="Recall", exact=True).click()
    at_rest(page)
    assert "painted=" in page.url
    assert (readout(page, "outcome"), readout(page, "wrong")) == ("Memory", "0")


def test_a_typed_weight_changes_the_blackboard(page, address):
    visit(page, f"{address}/hopfield?view=blackboard")
    before = float(readout(page, "energy"))
    cell = page.get_by_label("to 1, 2")
    cell.fill("5")
    cell.press("Enter")
    at_rest(page)
    assert page.get_by_label("to 2, 1").input_value() == "5"
    assert abs(round(float(readout(page, "energy")) - before, 2)) == 3
