import re

import numpy as np
import pytest
from playwright.sync_api import expect

import gd_core as gd

VALLEY = "/?f=x^2%2B4y^2&x0=2.5&y0=2&rate=0.05&steps=30"
CAMERA = "panel => panel.querySelector('.dl-plot')._fullLayout.scene._scene.getCamera().eye"


def test_the_path_and_the_verdict_follow_the_slider_while_it_is_held(tab):
    tab.open(VALLEY)
    mouse, seen = tab.page.mouse, {}
    mouse.move(*tab.along(tab.slider, 0.5))
    mouse.down()
    for share in (0.3, 0.6, 0.72, 0.9):
        mouse.move(*tab.along(tab.slider, share), steps=3)
        rate = float(tab.page.get_by_label("Exact λ").input_value())
        tab.drawn(rate)
        run = gd.descend(gd.Function("x^2+4y^2"), (2.5, 2), rate, 30)
        expect(tab.verdict).to_have_text(gd.diagnose(run).message)
        seen[rate] = gd.diagnose(run).cause
        if share in (0.6, 0.72):
            assert all(tab.has_path_at("map", run.path[1:6]))
            assert not any(tab.has_path_at("map", run.path[1:4] + np.array([0.5, 0.1])))
            assert all(tab.has_path_at("curve", np.column_stack([run.steps, run.values])[1:6]))
    assert len(set(seen.values())) >= 3
    assert "rate=0.05" in tab.page.url
    mouse.up()
    assert float(tab.link_has("rate", f"{rate:g}")) == rate


def test_steps_that_cross_the_map_from_far_away_are_drawn_where_they_cross(tab):
    tab.open("/?f=x%2By^4&x0=1&y0=2&rate=0.5")  # x falls by 0.5 a step while y swings out to 7e34
    assert all(tab.has_path_at("map", [[0.5, 1], [0, 1], [-0.5, 1]]))
    assert not any(tab.has_path_at("map", [[-2.99, 1], [-1, 1]]))


def test_the_path_on_the_surface_stands_where_plotly_puts_those_points(tab):
    tab.open(VALLEY + "&step=3")
    run = gd.descend(gd.Function("x^2+4y^2"), (2.5, 2), 0.05, 3)
    surface = tab.panel("surface")
    mark = dict(zip("xyz", [*run.path[-1], run.values[-1]], strict=True)) | {"text": "+", "showarrow": False}
    surface.locator(".dl-plot").evaluate(
        "async (plot, mark) => { await Plotly.relayout(plot, {'scene.annotations': [mark]}) }", mark
    )
    box, body = (surface.get_by_text("+", exact=True).bounding_box(), surface.locator(".dl-body").bounding_box())
    centre = [box["x"] + box["width"] / 2 - body["x"], box["y"] + box["height"] / 2 - body["y"]]
    assert tab.colours("surface", [centre]) == [[213, 77, 0, 255]]


@pytest.mark.parametrize("path", ["/", "/linear", "/logistic", "/softmax", "/direction", "/compare"])
def test_everything_fits_on_a_laptop_screen_and_nothing_loads_from_elsewhere(tab, path):
    tab.open(path)
    for part in tab.page.locator(".dl-verdict, .dl-bar, [data-panel]").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert [url for url in tab.requests if not url.removeprefix("blob:").startswith((tab.url, "data:"))] == []


def test_playback_by_mouse_and_by_keyboard(tab):
    tab.open(VALLEY)
    tab.click("Back to the start")
    expect(tab.numbers).to_contain_text("f(2.5, 2) = 22.25")
    tab.click("One step forward")
    expect(tab.numbers).to_have_text("f(2.25, 1.2) = 10.82∇f = [4.5, 9.6]")
    tab.page.keyboard.press("ArrowRight")
    expect(tab.count).to_have_text("Step 2 of 30")
    tab.link_has("step", 2)
    tab.sees("From step 2 to step 3.")
    tab.page.keyboard.press("ArrowUp")
    tab.drawn(0.055)
    expect(tab.count).to_have_text("Step 2 of 30")
    tab.page.get_by_label("Playback speed").select_option("4")
    tab.click("Play")
    expect(tab.count).to_have_text("Step 30 of 30")
    expect(tab.page.get_by_role("button", name="Play")).to_be_visible()


def test_the_start_moves_by_click_drag_and_key_and_the_camera_stays(tab):
    tab.open(VALLEY)
    surface, mouse = tab.panel("surface"), tab.page.mouse
    first = surface.evaluate(CAMERA)
    surface.locator(".dl-body").press("ArrowLeft")
    turned = surface.evaluate(CAMERA)
    assert turned != pytest.approx(first)
    mouse.click(*tab.pixel("map", (-2, 1)))
    expect(tab.page).to_have_url(re.compile(r"x0=-(2|1\.99|2\.01)&"))
    mouse.move(*tab.pixel("map", (-2, 1)))
    mouse.down()
    mouse.move(*tab.pixel("map", (1.5, -2.5)), steps=8)
    expect(tab.page).to_have_url(re.compile(r"y0=-2\.[45]"))
    mouse.up()
    tab.panel("map").locator(".dl-body").press("ArrowUp")
    expect(tab.page).to_have_url(re.compile(r"y0=-2\.3"))
    tab.choose("Function", "Saddle")
    expect(tab.verdict).to_contain_text("No minimum")
    tab.drawn()
    assert surface.evaluate(CAMERA) == pytest.approx(turned)


def test_an_exact_rate_is_run_and_a_bad_one_is_explained(tab):
    tab.open(VALLEY)
    tab.type("Exact λ", "0,0123")
    tab.drawn(0.0123)
    tab.type("Exact λ", "-1")
    expect(tab.verdict).to_contain_text("must be above zero")
    assert tab.rate() == 0.0123


def test_a_bad_formula_keeps_the_text_and_the_last_picture(tab):
    tab.open(VALLEY)
    before = tab.verdict.text_content()
    tab.type("f(x, y) =", "x +* y")
    tab.sees("At character 4")
    expect(tab.page.get_by_label("f(x, y) =")).to_have_value("x +* y")
    expect(tab.verdict).to_have_text(before)
    tab.slider.press("ArrowRight")
    tab.link_has("rate", 0.055)
    tab.type("f(x, y) =", "x^2")
    expect(tab.numbers).to_contain_text("f′")
    tab.drawn(0.055)


@pytest.mark.parametrize(("fix", "then"), [("Ascend instead", "at the maximum"), ("Try the bowl", "at the minimum")])
def test_the_opening_verdict_is_fixed_in_one_click(tab, fix, then):
    tab.open("/")
    expect(tab.verdict).to_contain_text("No minimum")
    tab.click(fix)
    expect(tab.verdict).to_contain_text(then)


def test_the_dial_turns_the_stride_while_it_is_held(tab):
    tab.open("/direction?f=x^2%2By^2&x0=1&y0=0&stride=0.5")
    mouse = tab.page.mouse
    mouse.move(*tab.pixel("dial", (0.3, 0.3)))
    mouse.down()
    for place, angle, predicted, actual in [((0, 0.6), 90, "0", "0.25"), ((-0.4, 0), 180, "−1", "−0.75")]:
        mouse.move(*tab.pixel("dial", place), steps=3)
        expect(tab.count).to_have_text(f"Angle θ {angle}°")
        expect(tab.numbers).to_contain_text(f"cos θ = {predicted}actual ΔF = {actual}")
    expect(tab.verdict).to_contain_text("Straight downhill")
    mouse.up()
    tab.link_has("angle", 180)
    tab.open("/direction?x0=0&y0=0")
    expect(tab.verdict).to_contain_text("∇f = 0")


@pytest.mark.parametrize(
    ("formula", "angle", "caveat"),
    [
        ("x^2%2By^2", 180, "This stride is too long for that: f rises."),
        ("-x^2-y^2", 0, "This stride is too long for that: f falls."),
        ("sqrt(x)%2By^2", 180, "This stride ends where f is undefined."),
    ],
)
def test_a_stride_that_outruns_the_prediction_is_said_to(tab, formula, angle, caveat):
    tab.open(f"/direction?f={formula}&x0=0.5&y0=0&stride=1.2&angle={angle}")
    expect(tab.verdict).to_contain_text(f"f more. {caveat}")
    tab.page.get_by_role("slider", name="Stride").press("Home")
    expect(tab.verdict).not_to_contain_text("This stride")


def test_a_pin_stays_and_each_run_is_labelled_with_what_differs(tab):
    tab.open(VALLEY)
    tab.click("Pin")
    expect(tab.legend).to_contain_text("pinned")
    tab.click("Method")
    tab.choose("Optimiser", "Momentum")
    expect(tab.legend).to_contain_text("Momentum, λ = 0.05")
    expect(tab.legend).to_contain_text("pinned, Plain, λ = 0.05")


def test_a_race_gets_fair_rates_and_the_plots_take_clicks(tab):
    tab.open("/compare")
    rows = tab.page.locator(".dl-table tbody tr")

    def arrivals():
        return [int(row.locator("td").nth(2).text_content().lstrip("≤ ")) for row in rows.all()]

    before = arrivals()
    tab.click("Give each its best rate")
    expect(rows.nth(1)).not_to_contain_text("slider")
    assert len(before) == 3
    assert sum(arrivals()) < sum(before)
    tab.drawn()
    tab.page.mouse.click(*tab.pixel("speed", (0.01, 20)))
    tab.drawn(0.01)
    expect(tab.panel("basins")).to_contain_text("λ = 0.01")
    expect(tab.legend).to_contain_text("to (3, 2)")
    tab.page.mouse.click(*tab.pixel("basins", (4, -3)))
    expect(tab.verdict).to_contain_text("(3.584, −1.848)")
    tab.click("Runs")
    tab.click("Add a run")
    expect(rows).to_have_count(4)
