"""The direction dial, the curvature ellipse, the basin map and the plane through many weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core.basins import ESCAPES, STALLS, UNSETTLED, find_basins
from gd_core.curvature import local_quadratic
from gd_core.direction import turn
from gd_core.loop import Recipe
from gd_core.plane import Plane

GRID = np.stack(np.meshgrid(*[np.linspace(-4, 4, 21)] * 2), axis=-1)
DEGREES = np.arange(0, 360, 15)


def test_the_change_parts_from_the_prediction_by_the_stride_squared():
    strides = np.array([0.01, 1.0])
    dial = turn(gd.Function("x^2 + y^2"), np.array([3.0, 4.0]), strides, DEGREES)
    assert_allclose(dial.predicted[1, [0, 6, 12]], [10, 0, -10], atol=0)
    assert_allclose(dial.actual, dial.predicted + strides[:, None] ** 2, atol=1e-12)
    assert_allclose(dial.tips[1, 6], [3 - 0.8, 4 + 0.6])


def test_the_dial_at_a_stationary_point_and_outside_the_domain():
    dial = turn(gd.Function("x^2 - y^2"), np.zeros(2), np.ones(1), DEGREES)
    assert not dial.predicted.any()
    assert_allclose(dial.actual[0], np.cos(np.radians(2 * DEGREES)), atol=1e-12)
    with pytest.raises(gd.InputError):
        turn(gd.Function("ln x"), -np.ones(2), np.ones(1), DEGREES)


def test_newtons_step_reaches_a_quadratics_optimum_and_the_ellipse_is_a_contour(blood_pressure):
    for objective, optimum in (
        (gd.Function("-x^2 + xy - 3y^2"), (0, 0)),
        (blood_pressure, blood_pressure.reference.weights),
    ):
        step, half_axes = local_quadratic(objective, GRID)
        assert_allclose(GRID + step, np.broadcast_to(optimum, GRID.shape), atol=1e-8)
        longer, shorter = half_axes[0, 0]
        assert np.linalg.norm(longer) == pytest.approx(1)
        assert objective.value(optimum + longer) == pytest.approx(objective.value(optimum + shorter))


@pytest.mark.parametrize(("formula", "has_step"), [("x^2 - y^2", True), ("(x + 3y)^2", False), ("x", False)])
def test_there_is_no_ellipse_without_a_bowl(formula, has_step):
    step, half_axes = local_quadratic(gd.Function(formula), np.array([1.0, 2.0]))
    assert np.isnan(half_axes).all()
    assert np.isfinite(step).all() == has_step


@pytest.mark.parametrize("sign", ["+", "-"])
def test_himmelblaus_four_basins(sign):
    function, maximize = gd.Function(f"{sign}((x^2+y-11)^2+(x+y^2-7)^2)"), sign == "-"
    basins = find_basins(function, GRID, 0.005, Recipe(200, maximize))
    known = [(-3.7793, -3.2832), (-2.8051, 3.1313), (3, 2), (3.5844, -1.8481)]
    assert_allclose(sorted(basins.optima.tolist()), known, atol=1e-3)
    ends = gd.sweep(function, GRID.reshape(-1, 2), 0.005, 200, maximize=maximize).paths[:, -1]
    assert_allclose(basins.optima[basins.labels.ravel()], ends, atol=0.02)


def test_the_best_basin_comes_first_at_any_scale():
    basins = find_basins(gd.Function("1e-12((x^2-4)^2 - x + y^2)"), GRID, 1e10, Recipe(600))
    assert basins.optima[:, 0].round().tolist() == [2, -2]


@pytest.mark.parametrize(
    ("formula", "rate", "steps", "labels"),
    [
        ("x^2 - y^2", 0.1, 200, {ESCAPES, STALLS}),
        ("x^2 + y^2", 1, 200, {UNSETTLED, 0}),
        ("x^2", 0.1, 200, {0}),
        ("5", 0.1, 0, {STALLS}),
        ("x^3 + y^2", 0.05, 1000, {ESCAPES, STALLS}),
        ("ln(-1 - x^2)", 0.1, 5, {ESCAPES}),
    ],
)
def test_starts_that_reach_no_optimum_are_told_apart(formula, rate, steps, labels):
    assert set(find_basins(gd.Function(formula), GRID, rate, Recipe(steps)).labels.ravel()) == labels


def test_the_plane_holds_the_optimum_and_the_first_step(make_model, kind):
    model = make_model(kind)
    plane = Plane.of(model)
    assert_allclose(plane.axes @ plane.axes.T, np.eye(2), atol=1e-12)
    for w in (model.reference.weights, gd.descend(model, steps=1).path[1]):
        assert_allclose(plane.lift(plane.project(w)), w, atol=1e-10)


def test_separable_classes_get_a_plane_that_leads_downhill():
    model = gd.Logistic([[-2, 1], [-1, 0], [1, 1], [2, 3]], [0, 0, 1, 1])
    assert model.value(Plane.of(model).anchor) < 0.1 * model.value(np.zeros(3))


@pytest.mark.parametrize(
    ("formula", "at", "corner"),
    [
        ("|x|+|y|", (0, 0), True),
        ("|x-1|+ln(y)+1e9", (1, 0.3), True),
        ("max(x,y)", (2, 2), True),
        ("sign(x)+y", (0, 1), True),
        ("|x|+|y|", (0.01, 1), False),
        ("|x|^3+1e9", (0, 0), False),
        ("relu(x)^2+y", (0, 0), False),
        ("relu(x)", (-1, 0), False),
        ("x^2+y^2", (0, 0), False),
    ],
)
def test_a_point_with_no_tangent_plane_is_known_as_a_corner(formula, at, corner):
    turned = turn(gd.Function(formula), np.array(at, dtype=float), np.array([0.1, 2]), np.arange(0.0, 361, 2))
    assert turned.corner == corner


def test_a_stride_is_contrary_once_the_curvature_outweighs_the_slope():
    # From (1, 0) on the bowl, ΔF = 2 s cos θ + s².
    strides = np.array([0.1, 0.9, 2.5])
    turned = turn(gd.Function("x^2+y^2"), np.array([1.0, 0]), strides, DEGREES)
    expected = (DEGREES > 90) & (DEGREES < 270) & (strides[:, None] > -2 * np.cos(np.radians(DEGREES)))
    assert (turned.contrary == expected).all()


def test_rounding_makes_no_stride_contrary():
    level = gd.Function("sin(x)^2+cos(x)^2+1e-18y")
    turned = turn(level, np.array([1.0, 0]), np.array([0.1, 0.5, 2]), DEGREES)
    assert (turned.actual * turned.predicted < 0).any()
    assert not turned.contrary.any()
