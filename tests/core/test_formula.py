from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gd_core as gd

x, y = 0.7, 1.3
POINT = np.array([x, y])

MEANINGS = {
    "sin^2 x + cos²y": sin(x) ** 2 + cos(y) ** 2,
    r"\sin^{2}(x)": sin(x) ** 2,
    "sin^2 3x": sin(3 * x) ** 2,
    "sin x cos 2y": sin(x) * cos(2 * y),
    "sin -x + ln cos x": sin(-x) + log(cos(x)),
    r"\sin\frac{x}{2}": sin(x / 2),
    "sec x + csc y + cot xy": 1 / cos(x) + 1 / sin(y) + cos(x * y) / sin(x * y),
    "e^-x^2-y^2": exp(-(x**2)) - y**2,
    "e⁻ˣ²": exp(-(x**2)),
    "2x^2y": 2 * x**2 * y,
    "1/2x": x / 2,
    "½x² + 2½": x**2 / 2 + 2.5,
    "|x|y": x * y,
    "||x|-1|": 1 - x,
    "|x-2|y||": 2 * y - x,
    "x^(1/3) + (-y)^(2/3)": x ** (1 / 3) + y ** (2 / 3),
    "(-x)^(1/3)": -(x ** (1 / 3)),
    r"\sqrt[3]{x} + \sqrt[5]{-y}": x ** (1 / 3) - y**0.2,
    "∛x + √y^3": x ** (1 / 3) + sqrt(y**3),
    "x^-1 + y⁻²": 1 / x + y**-2,
    "x^y + 2^x": x**y + 2**x,
    "2e-x": 2 * e - x,
    "3e-2x": 0.03 * x,
    "0.123456789x^2": 0.123456789 * x**2,
    "z = f(x, y) = πx.": pi * x,
    "y = x^2;": x**2,
    r"$$J(x,y)=\dfrac{x}{y}\cdot\mathrm{e}^{\left(x\right)}$$": x / y * exp(x),
    r"\log_{10}(x) + log2 y": log(x, 10) + log(y, 2),
    "𝑥² − 𝑦\u200b": x**2 - y,
    "w₁² + 3w_2": x**2 + 3 * y,
    "x.^2 .* y": x**2 * y,
    "np.power(x, 3) + np.maximum(x, y)": x**3 + y,
    "min(x, y, 1)": x,
    "relu(y) + sigmoid(x - y)": y + 1 / (1 + exp(y - x)),
    "-(x+y)*2": -2 * (x + y),
    "tanh(x)atan(y) + asin(x)acos(x) + tan y": (np.tanh(x) * np.arctan(y) + np.arcsin(x) * np.arccos(x) + np.tan(y)),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_value_derivatives_and_echo_agree(text, differences):
    function = gd.Function(text)
    assert function.value(POINT) == pytest.approx(MEANINGS[text], rel=1e-12)
    assert_allclose(function.gradient(POINT), differences(function.value, POINT), rtol=1e-6, atol=1e-8)
    assert_allclose(function.hessian(POINT), differences(function.gradient, POINT), rtol=1e-6, atol=1e-7)
    assert gd.Function(function.latex).value(POINT) == pytest.approx(MEANINGS[text], rel=1e-12)
    echoed = [gd.Function(latex).value(POINT) for latex in function.gradient_latex]
    assert_allclose(echoed, function.gradient(POINT), rtol=1e-12)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  ", "empty"),
        ("z = x² +* y", "character 9: “\\*”"),
        ("x + foo", "character 5: “foo”"),
        ("(x + y", "character 1: .* never closed"),
        ("x2", "sign is missing"),
        ("1,5x", "decimals with a point"),
        ("sin 2(x+y)", "unclear how far"),
        ("sin^-1 x", "two things"),
        ("y = x + y", "equation"),
        ("x/(y-y)", "divides by zero"),
        ("ln(-1) + x", "undefined"),
        ("(-2)^x", "base above zero"),
        ("1e-400x", "too small"),
        ("(0.1x)^1000", "too small"),
        ("(3x)^1000", "too large"),
        ("9^9^9^9", "limit"),
        ("(x^1000)^1000", "limit"),
        ("x+" * 200 + "x", "limit is 300"),
        ("sin " * 70 + "x", "nests"),
        ("|" * 100 + "x" + "|" * 100, "nests"),
        ("".join(f"(x+{i})" for i in range(30)), "factors"),
        ("print('x')", "not a name"),
    ],
)
def test_refusals_say_where_and_why(text, message):
    with pytest.raises(gd.InputError, match=message):
        gd.Function(text)


@pytest.mark.parametrize(("text", "at"), [("exp(ln x)", -1), ("sqrt(x)^2", -1), ("x/x", 0), ("x^0.5", -1)])
def test_simplifying_never_widens_the_domain(text, at):
    assert np.isnan(gd.Function(text).value([at, 1]))


@pytest.mark.parametrize("text", ["5", "x", "1/x + y^400"])
def test_a_point_and_a_grid_agree(text):
    function, point = gd.Function(text), np.array([0.0, 9.0])
    grid = np.broadcast_to(point, (3, 4, 2))
    assert_allclose(function.gradient(grid), np.broadcast_to(function.gradient(point), grid.shape))
    assert function.value(grid).shape == (3, 4)
    assert function.hessian(grid).shape == (3, 4, 2, 2)


@pytest.mark.parametrize(
    ("formula", "restricted"),
    [
        ("1/(1+x^2+y^4)", False),
        ("ln(e^x+|y|)", False),
        ("sqrt(pi+2x^2)/cosh(y)", False),
        ("2^x", False),
        ("1/(x^2+y^2)", True),
        ("1/(1-x^2)", True),
        ("ln(1+x^3)", True),
        ("1/(e^x-y^2)", True),
        ("ln(1+x^-2)", True),
        ("asin(e^x)", True),
    ],
)
def test_only_what_can_reach_zero_limits_the_domain(formula, restricted):
    assert gd.Function(formula).restricted == restricted
