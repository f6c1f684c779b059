"""The stage's own behaviour, on one lesson."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from basins.catalogue import lessons
from tools.browser import at_rest, free_port, new_page, place, server, type_setting, visit


def link(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def readouts(page):
    return page.locator(".readouts").inner_text()


def test_the_home_page_pictures_every_lesson_and_asks_no_other_host(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    expect(page.locator(".cover canvas[width]")).to_have_count(len(lessons()), timeout=90_000)
    page.locator(".st-key-card-error_bars").click()
    at_rest(page)
    assert urlsplit(page.url).path == "/error_bars"
    assert {urlsplit(url).netloc for url in asked if url.startswith("http")} == {
        urlsplit(address).netloc
    }


def test_points_are_added_dragged_and_deleted_and_the_link_restores_them(page, address):
    visit(page, f"{address}/error_bars?points=-1,0;1,0")
    picture = page.locator('[data-figure="band"] .picture')
    page.mouse.move(*place(picture, 0.5, 0.4))
    page.mouse.down()
    before = readouts(page)
    page.mouse.move(*place(picture, 0.6, 0.15), steps=5)
    expect(page.locator(".readouts")).not_to_have_text(before, use_inner_text=True)
    page.mouse.up()
    at_rest(page)
    *kept, added = link(page)["points"].split(";")
    assert kept == ["-1,0", "1,0"]
    assert float(added.split(",")[1]) > 1.5
    shown = readouts(page)
    visit(page, page.url)
    assert readouts(page) == shown
    page.mouse.dblclick(*place(picture, 0.6, 0.15))
    at_rest(page)
    assert link(page)["points"] == "-1,0;1,0"


def test_a_point_can_be_placed_by_keyboard(page, address):
    visit(page, f"{address}/error_bars?points=")
    page.locator('[data-figure="band"] .picture').focus()
    for key in ("ArrowUp", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    at_rest(page)
    assert len(link(page)["points"].split(";")) == 1


def test_the_label_the_link_and_the_result_agree_after_a_fast_drag(page, address):
    visit(page, f"{address}/error_bars")
    slider = page.locator('[data-setting="alpha"]')
    page.mouse.move(*place(slider, 0.1))
    page.mouse.down()
    page.mouse.move(*place(slider, 0.9), steps=40)
    page.mouse.up()
    at_rest(page)
    label = page.locator('[data-typed="alpha"]').input_value()
    assert label == link(page)["alpha"] == slider.get_attribute("aria-valuetext")
    assert float(page.locator('[data-readout="alpha"] dd').inner_text()) == float(label) > 10
    expect(page.locator(".st-key-notes")).to_contain_text(label, timeout=30_000)


def test_bad_values_are_named_and_the_rest_is_kept(page, address):
    visit(page, f"{address}/error_bars?alpha=<b>lots</b>&hidden=3")
    expect(page.locator(".message")).to_contain_text("from 0.001 to 100, not “<b>lots</b>”")
    type_setting(page, "hidden", "2.5")
    expect(page.locator(".message")).to_contain_text("whole number")
    assert link(page) == {"hidden": "3"}
    expect(page.locator('[data-typed="hidden"]')).to_have_value("3")


def test_a_hidden_layer_changes_no_number_and_is_part_of_the_link(page, address):
    visit(page, f"{address}/error_bars")
    before = readouts(page)
    page.locator('[data-layer="Truth"]').click()
    at_rest(page)
    assert (readouts(page), link(page)) == (before, {"hide": "Truth"})
    assert "Truth" not in page.evaluate(
        "document.querySelector('.plot').data.map((trace) => trace.name)"
    )


def test_zoom_survives_a_change_of_settings(page, address):
    visit(page, f"{address}/error_bars?view=two_weights")
    picture = page.locator('[data-figure="weights"] .picture')
    page.mouse.move(*place(picture, 0.5, 0.2))
    page.mouse.down()
    page.mouse.move(*place(picture, 0.9, 0.6), steps=5)
    page.mouse.up()
    limits = "document.querySelector('[data-figure=weights] .plot').layout.xaxis.range"
    page.wait_for_function(f"{limits}[0] > -2")
    zoomed = page.evaluate(limits)
    type_setting(page, "size", "30")
    assert page.evaluate(limits) == pytest.approx(zoomed)


def test_a_pinned_result_stays_as_a_ghost(page, address):
    visit(page, f"{address}/error_bars")
    curves = "document.querySelector('.plot').data.filter((t) => t.name === 'Most probable').map((t) => t.y[0])"
    (before,) = page.evaluate(curves)
    page.get_by_role("button", name="Pin", exact=True).click()
    type_setting(page, "alpha", "20")
    ghost, now = page.evaluate(curves)
    assert ghost == before != now
    assert page.locator('[data-readout="alpha"] dd').get_attribute("data-pinned") == "0.100"


def test_a_deep_link_opens_on_a_cold_server_and_outlives_a_restart(browser):
    page, _ = new_page(browser)
    port = free_port()
    with server(port) as address:
        visit(page, f"{address}/error_bars?hidden=3")
        assert page.locator('[data-testid="stSidebarNav"]').count() == 0
    expect(page.locator(".message")).to_contain_text("not answering", timeout=30_000)
    page.locator('[data-setting="hidden"]').press("ArrowRight")
    with server(port):
        expect(page.locator('[data-readout="gamma"]')).to_contain_text("of 13", timeout=90_000)
        at_rest(page)
        assert link(page) == {"hidden": "4"}
    page.close()


def test_the_notes_catch_up_when_streamlit_reconnects_after_the_stage(browser):
    page, _ = new_page(browser)
    port, notes = free_port(), page.locator(".st-key-notes")
    with server(port) as address:
        visit(page, f"{address}/error_bars?alpha=0.123")
        expect(notes).to_contain_text("0.123", timeout=30_000)
        page.route("**/_stcore/**", lambda route: route.abort("connectionrefused"))
    expect(page.locator(".message")).to_contain_text("not answering", timeout=30_000)
    page.locator('[data-typed="alpha"]').fill("0.456")
    page.keyboard.press("Enter")
    with server(port):
        page.wait_for_url("**alpha=0.456*", timeout=90_000)
        at_rest(page)
        page.unroute("**/_stcore/**")
        expect(notes).to_contain_text("0.456", timeout=60_000)
        type_setting(page, "alpha", "0.789")
        expect(notes).to_contain_text("0.789", timeout=30_000)
    page.close()


def test_the_camera_stays_where_it_was_turned(page, address):
    visit(page, f"{address}/error_surface?view=relief")
    picture = page.locator(".picture:has(.solid)")
    eye = "document.querySelector('.solid')._fullLayout.scene._scene.getCamera().eye"
    before = page.evaluate(eye)
    page.mouse.move(*place(picture, 0.4))
    page.mouse.down()
    page.mouse.move(*place(picture, 0.7), steps=5)
    page.mouse.up()
    page.wait_for_timeout(500)
    turned = page.evaluate(eye)
    type_setting(page, "decay", "2")
    assert page.evaluate(eye) == pytest.approx(turned, abs=0.02)
    assert turned != pytest.approx(before, abs=0.2)


def test_without_webgl_a_surface_becomes_contours(page, address):
    page.add_init_script("""const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
        };""")
    visit(page, f"{address}/error_surface?view=relief")
    expect(page.locator(".solid .contourlayer path").first).to_be_attached()


def test_the_player_plays_steps_and_leaves_its_frame_in_the_link(page, address):
    visit(page, f"{address}/error_surface")
    page.get_by_role("button", name="Rewind").click()
    for _ in range(2):
        page.get_by_role("button", name="Step forward").click()
    at_rest(page)
    assert link(page) == {"frame": "2"}
    shown = readouts(page)
    visit(page, page.url)
    assert readouts(page) == shown
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".readouts")).not_to_have_text(shown, use_inner_text=True)
    page.get_by_role("button", name="Pause").click()
    at_rest(page)
    assert int(link(page)["frame"]) > 2
