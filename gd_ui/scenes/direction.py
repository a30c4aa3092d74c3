"""The direction page's scene. Its lanes are strides and its frames are angles, so the stage is the same."""

import math

import numpy as np

from gd_core.arrays import Array, Indices, length, quiet
from gd_core.direction import Turn, turn
from gd_core.notation import number
from gd_core.rates import round_down, round_rates
from gd_ui.cache import remember
from gd_ui.figures.base import Panel, Spec, axis, flat_figure, line, padded
from gd_ui.figures.data import blank_figure
from gd_ui.figures.landscape import Landscape, floor_of, map_figure, surface_figure
from gd_ui.palette import PALETTES
from gd_ui.problems import problem_of
from gd_ui.scenes.scene import Part, Scene
from gd_ui.settings import Settings

_DEGREES = np.arange(0, 361, 2)
#: What follows the caption, which speaks of short strides only.
_CAVEATS = (
    "",
    " This stride is too long for that: f rises.",
    " This stride is too long for that: f falls.",
    " This stride ends where f is undefined.",
)


def direction_scene(settings: Settings) -> Scene:
    left, right, bottom, top = settings.window
    longest = round_down(min(right - left, top - bottom) / 3)
    stops = tuple(round_rates(longest / 40, longest))
    stride = settings.stride or round_down(longest / 2.5)
    ground = _ground(settings.only("formula", "window"))
    turns = _turns(settings.only("formula", "window", "x0", "y0"), stops, tuple(sorted({*stops, stride})))
    settings = settings.but(stride=stride, angle=settings.angle // 2 * 2)
    return Scene(settings, problem_of(settings), (ground, turns), stride, settings.angle)


@remember
def _landscape(settings: Settings) -> Landscape:
    return Landscape.of(problem_of(settings), settings.window, profile=False)


@remember
def _ground(settings: Settings) -> Part:
    land = _landscape(settings)
    figures = {
        "map": map_figure(land, ("x", "y"), False, True),
        "surface": surface_figure(land, ("x", "y", "f"), False),
    }
    legend = [
        {"shape": "arrow", "colour": "@arrows", "label": "−∇f"},
        {"shape": "arrow", "colour": "@ink", "label": "∇f"},
        {"shape": "arrow", "colour": "@path", "label": "Δ and the actual ΔF"},
        {"shape": "line", "colour": "@newton", "label": "tangent plane and predicted ΔF"},
    ]
    return Part.of({"palettes": PALETTES, "figures": figures, "legend": legend})


@remember
def _turns(settings: Settings, stops: tuple[float, ...], strides: tuple[float, ...]) -> Part:
    problem, at = problem_of(settings), np.array([settings.x0, settings.y0])
    turned = turn(problem.objective, at, np.array(strides), _DEGREES.astype(float))
    channels = {
        "x": turned.tips[..., 0],
        "y": turned.tips[..., 1],
        "actual": turned.actual,
        "predicted": turned.predicted,
        "value": turned.value + turned.actual,
        "plane": turned.value + turned.predicted,
        "caveat": _caveats(turned),
    }
    lanes = {"rates": np.array(strides), "steps": _DEGREES, "ends": np.full(len(strides), 360)}
    series = lanes | {"colour": "@path", "label": "", "follows": True, "channels": channels}
    words = {"captions": [_caption(int(angle), turned) for angle in _DEGREES], "caveats": _CAVEATS}
    steepness = float(length(turned.gradient))
    return Part.of(
        {
            "panels": _panels(settings, at, turned, stops[-1]),
            "columns": [["surface"], ["map"], ["dial", "curve"]],
            "series": [series | words],
            "slider": {"key": "stride", "label": "Stride", "symbol": "‖Δ‖", "stops": stops, "marks": []},
            "scrubber": {"key": "angle", "label": "Angle θ", "unit": "°", "cyclic": True},
            "readout": [
                f"‖∇f‖ = {number(steepness)}",
                "predicted ΔF = ‖∇f‖ ‖Δ‖ cos θ = {predicted}",
                "actual ΔF = {actual}",
            ],
            "heading": settings.formula,
        }
    )


def _caption(angle: int, turned: Turn) -> str:
    if turned.corner:
        return (
            "No gradient here: f has a corner or a step at this point, so no plane fits it. The ∇f shown only "
            "averages the two sides, and its prediction fails however short the stride."
        )
    if not turned.gradient.any():
        return (
            "No steepest way: here ∇f = 0, so the tangent plane is level and predicts no change at any angle. "
            "What does change is curvature. θ is measured from the x axis."
        )
    special = {
        0: "Straight uphill: Δ points along ∇f and cos θ = 1, so no short stride raises f more.",
        90: "Along the contour: Δ is at right angles to ∇f and cos θ = 0, so f does not change, to first order.",
        180: "Straight downhill: Δ points along −∇f and cos θ = −1, so no short stride lowers f more.",
    }
    cos = math.cos(math.radians(angle))
    way, verb = ("uphill", "raises") if cos > 0 else ("downhill", "lowers")
    general = (
        f"Partly {way}: cos θ = {number(cos, 2)}, so a short stride {verb} f by {abs(cos):.1%} of the most it could."
    )
    return special.get(min(angle, 360 - angle), general)


def _caveats(turned: Turn) -> Indices:
    """A position in `_CAVEATS` for each stride and angle."""
    contrary = turned.contrary & (not turned.corner)
    return np.select([contrary & (turned.actual > 0), contrary, np.isnan(turned.actual)], [1, 2, 3])


def _panels(settings: Settings, at: Array, turned: Turn, longest: float) -> dict[str, Panel]:
    here, floor = at.tolist(), floor_of(_landscape(settings.only("formula", "window")))
    uphill = (at + turned.heading * longest * 0.7).tolist()
    corners = longest * 0.7 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    with quiet():
        tangent = np.column_stack([at + corners, turned.value + corners @ turned.gradient])
    has_gradient = bool(turned.gradient.any())

    def arrows(*height: float) -> list[Spec]:
        start = [*here, *height]
        gradient = {"type": "arrow", "from": start, "to": [*uphill, *height], "colour": "@ink", "label": "∇f"}
        stride = {"type": "arrow", "from": start, "to": ["x", "y", *height], "colour": "@path", "label": "Δ"}
        return [gradient] * has_gradient + [stride]

    circle = {"type": "path", "whole": True, "thin": True, "colour": "@path"}
    surface: list[Spec] = [
        {"type": "polygon", "points": tangent, "colour": "@newton"},
        {"type": "segment", "from": [*here, floor], "to": [*here, turned.value], "colour": "@faint", "dashed": True},
        {"type": "segment", "from": [*here, turned.value], "to": ["x", "y", "plane"], "colour": "@newton"},
        *arrows(floor),
        circle | {"at": ["x", "y", "value"]},
    ]
    changes = np.concatenate([turned.actual.ravel(), turned.predicted.ravel()])
    low, high = np.quantile(np.clip(changes[~np.isnan(changes)], -1e300, 1e300), [0.003, 0.997])
    span = padded(low, high, 0.1)
    ticks = {"tickvals": [0, 90, 180, 270, 360], "ticksuffix": "°"}
    curve = flat_figure(
        [line(np.array([[0.0, 0], [360, 0]]), "@faint", 1)], axis("θ", (-6, 372), **ticks), axis("ΔF", span)
    )
    predicted = {"type": "path", "at": ["step", "predicted"], "whole": True, "colour": "@newton", "dashed": True}
    heading = math.atan2(*turned.heading[::-1])
    marks = ["0° uphill", "90° contour", "180° downhill", "270°"] if has_gradient else ["0°", "90°", "180°", "270°"]
    dial = {"type": "dial", "heading": heading, "marks": marks, "gradient": has_gradient}
    on_map = [circle | {"at": ["x", "y"]}, *arrows()]
    return {
        "surface": Panel(
            f"The {'averaged' if turned.corner else 'tangent'} plane; the arrows lie on the floor",
            "surface",
            surface,
            grow=1.12,
        ),
        "map": Panel("Δ and ∇f · click to move the point", "map", on_map, {"type": "start"}, 1.08),
        "dial": Panel("Drag to turn Δ", blank_figure((-1, 1)), [dial], dial, 0.85),
        "curve": Panel("ΔF against θ", curve, [predicted, {"type": "path", "at": ["step", "actual"], "whole": True}]),
    }
