"""From a change of input to paint, in real Chromium, beside the usual Streamlit app."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.harness import BASELINE, ROOT, SCREEN, Server, chromium, streamlit, wait_until_drawn

ROSENBROCK = "/?f=(1-x)^2%2B100(y-x^2)^2&x0=-1&y0=2&rate=0.0005"
SIX_RUNS = "race=Momentum&race=Nesterov&race=AdaGrad&race=RMSProp&race=Adam"
SLIDER_PAGES = {
    "functions": "/?f=x^2%2B4y^2&x0=2.5&y0=2&rate=0.05&steps=200",
    "functions, 5,000 steps": f"{ROSENBROCK}&steps=5000",
    "direction (stride)": "/direction",
    "linear": "/linear",
    "logistic": "/logistic",
    "logistic, two features": "/logistic?data=cancer",
    "softmax": "/softmax",
    "compare, one run": "/compare?model=linear&race=&rate=0.0004",
    "compare, six runs": f"/compare?model=linear&{SIX_RUNS}&rate=0.0004",
    "compare, six runs on a function": f"/compare?{SIX_RUNS}",
}
RUN_ON_RELEASE = {"functions, 100,000 steps": f"{ROSENBROCK}&steps=100000", "digits": "/softmax?data=digits"}

# The clock starts at the browser's own stamp on the input, and stops in the first task after the frame
# in which the picture is complete. Reading back one pixel waits for WebGL's queue as well.
_STOPWATCH = """
window.lastInput = 0;
const stamp = (event) => (window.lastInput = event.timeStamp);
for (const type of ["keydown", "pointerup"]) addEventListener(type, stamp, true);
addEventListener("pointermove", (event) => event.buttons && stamp(event), true);
const painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = done;
    channel.port2.postMessage(0);
}));
window.timeUntil = (isDone, solid) => new Promise((resolve) => {
    const check = async () => {
        if (!isDone()) return;
        watcher.disconnect();
        await painted();
        const gl = solid && document.querySelector(".gl-container canvas")?.getContext("webgl");
        if (gl) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        resolve(performance.now() - window.lastInput);
    };
    const watcher = new MutationObserver(check);
    watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
});
const all = (selector) => [...document.querySelectorAll(selector)];
const stageHas = (selector) => all(selector).length > 0 && all(selector).every((panel) => panel.dataset.rate);
const rates = (selector) => all(selector).map((panel) => panel.dataset.rate);
const FLAT = "[data-panel]:not(.dl-solid, [data-panel=basins])";
const charts = () => all(".js-plotly-plot").filter((plot) => plot._fullData && plot.querySelector(".main-svg"));
const ends = () => charts().map((plot) => JSON.stringify(plot.data.at(-1).y));
const words = () => document.querySelector(".dl-stage")?.stage.scene;
const angle = () => document.querySelector(".dl-count").textContent;
window.watchers = {
    angle: (before = angle()) => () => angle() !== before,
    flat: (before = rates(FLAT)[0]) => () => rates(FLAT).every((rate) => rate && rate !== before),
    panels: (before = rates(FLAT)[0]) => () => rates("[data-panel]").every((rate) => rate && rate !== before),
    scene: (before = words()) => () => words() !== before && stageHas("[data-panel]"),
    charts: (before = ends()) => () => ends().length === 3 && ends().every((end, index) => end !== before[index]),
};
"""


@contextmanager
def fresh_tab(browser: Browser, watch_from_start: str = "") -> Iterator[Page]:
    """With an empty browser cache."""
    context = browser.new_context(viewport=SCREEN)  # type: ignore[arg-type]
    context.set_default_timeout(120_000)
    context.add_init_script(_STOPWATCH)
    if watch_from_start:
        context.add_init_script(f"window.pending = timeUntil(watchers.{watch_from_start}(), true)")
    yield context.new_page()
    context.close()


def timed(page: Page, watcher: str, act: Callable[[], Any], rest_ms: int = 700) -> float:
    page.wait_for_timeout(rest_ms)
    page.evaluate(f"void (window.pending = timeUntil(watchers.{watcher}(), {int(watcher in ('scene', 'charts'))}))")
    act()
    return float(page.evaluate("Promise.race([pending, new Promise((done) => setTimeout(done, 90_000, NaN))])"))


def first_picture(browser: Browser, url: str, watcher: str) -> float:
    times = []
    for _ in range(4):
        with fresh_tab(browser, watcher) as page:
            page.goto(url)
            times.append(page.evaluate("pending"))
    return float(statistics.median(times[1:]))  # the first warms the server


def baseline_change(browser: Browser, url: str) -> float:
    with fresh_tab(browser, "charts") as page:
        page.goto(url)
        page.evaluate("pending")
        page.get_by_role("slider").focus()
        return statistics.median(
            timed(page, "charts", lambda: page.keyboard.press("ArrowRight"), 1500) for _ in range(9)
        )


def slider_changes(browser: Browser, url: str) -> tuple[float, float]:
    """Medians for the flat panels and for all panels."""
    with fresh_tab(browser) as page:
        page.goto(url)
        wait_until_drawn(page)
        page.wait_for_timeout(1500)
        page.locator(".dl-track input").focus()
        flat, every = (
            statistics.median(timed(page, watcher, partial(page.keyboard.press, key), 500) for _ in range(11))
            for watcher, key in (("flat", "ArrowLeft"), ("panels", "ArrowRight"))
        )
        return flat, every


def dragged(browser: Browser, url: str, control: str, watcher: str, offsets: list[complex]) -> float:
    """The median while a control is held, and the mouse visits some offsets from its middle."""
    with fresh_tab(browser) as page:
        page.goto(url)
        wait_until_drawn(page)
        box = page.locator(control).bounding_box()
        assert box
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        moves = (partial(page.mouse.move, x + offset.real, y + offset.imag) for offset in offsets)
        # The browser holds a move until the next frame, so the rests vary to meet every part of one.
        return statistics.median(timed(page, watcher, move, 500 + turn) for turn, move in enumerate(moves))


def drags(browser: Browser, url: str) -> Iterator[tuple[str, float]]:
    along, around = np.linspace(-280, 280, 34).tolist(), (50 * np.exp(0.5j * np.arange(34))).tolist()
    yield "rate", dragged(browser, url + SLIDER_PAGES["functions"], ".dl-track input", "panels", along)
    yield "dial", dragged(browser, f"{url}/direction", "[data-panel=dial] .dl-body", "angle", around)


def pick(page: Page, label: str, option: str) -> float:
    page.get_by_role("combobox", name=label).first.click()
    return timed(page, "scene", page.get_by_role("option", name=option, exact=True).click)


def other_controls(browser: Browser, url: str) -> Iterator[tuple[str, list[float]]]:
    with fresh_tab(browser) as page:
        page.goto(url + SLIDER_PAGES["functions"])
        wait_until_drawn(page)
        body = page.locator("[data-panel=map] .dl-body")
        yield (
            "start",
            [timed(page, "scene", partial(body.click, position={"x": x, "y": 90})) for x in range(110, 390, 40)],
        )
        names = ["Saddle", "Himmelblau", "Plateau", "Kink", "Many local minima", "Beale", "Bowl"]
        yield "function", [pick(page, "Function", name) for name in names]
        page.get_by_role("button", name="Method").click()
        yield (
            "optimiser",
            [pick(page, "Optimiser", name) for name in ["Momentum", "Nesterov", "AdaGrad", "RMSProp", "Adam"]],
        )
        for model, titles in {
            "linear": ["Auto MPG", "Palmer penguins", "Noisy line", "Line with an outlier"],
            "logistic": ["Wisconsin breast cancer", "Palmer penguins", "Two blobs"],
            "softmax": ["Iris flowers", "Three blobs", "Handwritten digits, 8×8"],
        }.items():
            page.goto(f"{url}/{model}")
            wait_until_drawn(page)
            yield f"dataset, {model}", [pick(page, "Dataset", title) for title in titles]


def large_upload(browser: Browser, url: str, model: str) -> float:
    """Seconds from choosing a 100,000 × 20 file to its first run."""
    generator = np.random.default_rng(7)
    X = generator.normal(size=(100_000, 20))
    score = X @ generator.normal(size=20) + 3 * generator.normal(size=len(X))
    y = {"linear": score, "logistic": score > 0, "softmax": np.digitize(score, [-2, 2])}[model]
    lines = [
        ",".join([*(f"x{i}" for i in range(20)), "y"]),
        *(",".join(map(str, row)) for row in np.c_[X, y].round(4).tolist()),
    ]
    with fresh_tab(browser) as page, NamedTemporaryFile("w", suffix=".csv") as file:
        file.write("\n".join(lines))
        file.flush()
        page.goto(f"{url}/{model}")
        wait_until_drawn(page)
        page.get_by_role("button", name="Your data").click()
        page.locator("input[type=file]").wait_for(state="attached")
        began = time.perf_counter()
        timed(page, "scene", lambda: page.locator("input[type=file]").set_input_files(file.name), 0)
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["first", "slider", "drag", "controls", "upload"])
    parts = parser.parse_args().parts
    with chromium() as browser:
        with Server(streamlit(BASELINE), folder=(ROOT / BASELINE).parent) as usual:
            change = baseline_change(browser, usual.url)
            first = first_picture(browser, usual.url, "charts") if "first" in parts else 0
        print(f"baseline: a change of rate {change:.0f} ms")
        with Server() as lab:
            if first:
                ours = first_picture(browser, lab.url, "scene")
                print(f"first picture: {ours:.0f} ms, baseline {first:.0f} ms ({first / ours:.2f}×)")
            for name, path in SLIDER_PAGES.items() if "slider" in parts else ():
                flat, every = slider_changes(browser, lab.url + path)
                print(
                    f"rate, {name}: 2D {flat:.1f} ms ({change / flat:.0f}×), all {every:.1f} ms ({change / every:.0f}×)"
                )
            for name, median in drags(browser, lab.url) if "drag" in parts else ():
                print(f"{name}, dragged with the mouse: {median:.1f} ms ({change / median:.0f}×)")
            for name, path in RUN_ON_RELEASE.items() if "slider" in parts else ():
                fresh_rates = slider_changes(browser, lab.url + path)[0]  # on the way back they are cached
                print(f"rate, {name}, run on release: {fresh_rates:.0f} ms ({change / fresh_rates:.1f}×)")
            for name, times in other_controls(browser, lab.url) if "controls" in parts else ():
                median = statistics.median(times)
                print(f"{name}: {median:.0f} ms ({change / median:.1f}×), slowest {max(times):.0f} ms")
            for model in ("linear", "logistic", "softmax") if "upload" in parts else ():
                print(f"100,000 × 20 upload to first run, {model}: {large_upload(browser, lab.url, model):.1f} s")


if __name__ == "__main__":
    main()
