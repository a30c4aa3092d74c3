import re

import numpy as np
import pytest

import gd_core as gd
from gd_core.diagnosis import Remedy, judge, verdicts
from gd_core.notation import number
from gd_core.optimizers import OPTIMIZERS
from gd_core.schedules import SCHEDULES

ROSENBROCK = "(1-x)^2+100(y-x^2)^2"

# Formula, start, rate, and the cause after 200 steps of plain descent.
CASES = [
    ("x^2+y^2", (1, 0.5), 0.1, "optimum"),
    ("x^2+y^2", (1, 0.5), 0.9, "optimum"),
    ("x^4+y^4", (0, 0), 0.1, "optimum"),
    ("x^2+100y^2", (1, 0), 0.1, "optimum"),
    ("(x^2+y^2-1)^2", (1.25, 1), 0.05, "optimum"),
    ("x^2y^2", (1, 2), 0.05, "optimum"),
    ("|x|+|y|", (1, 0.5), 0.25, "optimum"),
    ("x^2+y^2", (1, 0.5), 1, "rate_too_high"),
    ("cosh(x)+cosh(y)", (1, 2), 5, "rate_too_high"),
    ("sin(x)+cos(y)", (1, 1), 2.2, "rate_too_high"),
    ("x^2+y^2", (1, 0.5), 1e-5, "rate_too_low"),
    ("x^3-3x+y^2", (100, 0), 1e-7, "rate_too_low"),
    ("x+1/x", (5, 0), 1e-4, "rate_too_low"),
    ("x^4+y^4", (1, 0.5), 0.1, "unfinished"),
    ("x^2+1000y^2", (1, 1), 0.0009, "ill_conditioned"),
    (ROSENBROCK, (-1.25, 1), 0.001, "ill_conditioned"),
    ("-x^2-y^2", (0, 0), 0.1, "not_an_optimum"),
    ("x^2-y^4", (1, 0), 0.1, "not_an_optimum"),
    ("x^3+y^2", (0, 1), 0.1, "not_an_optimum"),
    ("-x^2-y^2", (1, 0.5), 1e-6, "unbounded"),
    ("x^2-y^2", (1, 0.01), 2, "unbounded"),
    ("x+y^4", (0, 1), 1e-4, "unbounded"),
    ("x^3-3x+y^2", (-2, 1), 0.1, "unbounded"),
    ("-1/(x^2+y^2)", (1, 1), 0.1, "unbounded"),
    ("1/x", (-1, 0), 0.01, "unbounded"),
    ("-e^(-x^2-y^2)", (6, 6), 0.1, "flat"),
    ("e^x+y^2", (0, 1), 0.2, "flat"),
    ("sqrt(x)+y^2", (0.5, 1), 0.1, "undefined"),
    ("x-ln(x)+y^2", (3, 1), 6, "undefined"),
    ("ln(x)", (-1, 1), 0.1, "undefined"),
    ("|x|+y^2", (1.03, 0.52), 0.1, "kink"),
]
METHODS = [{"optimizer": each()} for each in OPTIMIZERS.values()]
METHODS += [{"schedule": each()} for each in SCHEDULES.values()]
RATES = np.geomspace(1e-5, 10, 25)


def cause_of(formula, start, rate, **options):
    return gd.diagnose(gd.descend(gd.Function(formula), start, rate, 200, **options)).cause


def substituted(formula, template):
    return re.sub("[xy]", lambda letter: template.format(letter[0]), formula)


@pytest.mark.parametrize(("formula", "start", "rate", "cause"), CASES)
def test_the_cause_holds_at_any_scale(formula, start, rate, cause):
    start = np.array(start, dtype=float)
    variants = {
        "as given": cause_of(formula, start, rate),
        "F enlarged": cause_of(f"2^40({formula})", start, rate / 2**40),
        "F shrunk": cause_of(f"({formula})/2^40", start, rate * 2**40),
        "F shifted": cause_of(f"{formula}+1e6", start, rate),
        "x enlarged": cause_of(substituted(formula, "({}/2^20)"), start * 2**20, rate * 2**40),
        "x shrunk": cause_of(substituted(formula, "(2^20*{})"), start / 2**20, rate / 2**40),
        "x shifted": cause_of(substituted(formula, "({}-4096)"), start + 4096, rate),
        "mirrored": cause_of(f"-({formula})", start, rate, maximize=True),
    }
    assert variants == dict.fromkeys(variants, cause)


def test_a_saddle_that_falls_only_along_a_curve_is_no_minimum():
    assert cause_of("(y-x^2)(y-2x^2)", (0, 0), 0.1) == "not_an_optimum"


@pytest.mark.parametrize(
    ("formula", "start", "impossible"),
    [
        ("e^x+y^2", (0, 1), {"optimum", "unbounded", "undefined", "kink"}),
        ("x^4-2x^2+y^2", (0, 1), {"optimum", "unbounded", "undefined", "kink", "flat"}),
        ("sqrt(1+x^2+y^2)", (30, 20), {"not_an_optimum", "unbounded", "undefined", "kink"}),
        ("x^(2/3)+y^2", (1, 1), {"not_an_optimum", "unbounded", "flat"}),
        (ROSENBROCK, (-1.2, 1), {"not_an_optimum", "unbounded", "undefined", "kink", "flat"}),
    ],
)
def test_no_method_or_length_of_run_draws_a_false_verdict(formula, start, impossible):
    function = gd.Function(formula)
    for method in METHODS:
        for steps in (0, 1, 3, 60):
            for verdict in judge(gd.sweep(function, start, RATES, steps, **method)):
                assert verdict.cause not in impossible, (method, verdict.message)
                assert re.fullmatch(r"[A-Z][a-z ]+: [^:]{20,175}\.", verdict.message)


@pytest.mark.parametrize("method", [{}, {"optimizer": gd.Adam()}, {"schedule": gd.Cosine()}])
def test_thinning_changes_no_cause(method, hours):
    for objective, size in ((gd.Function("|x-1|+(y-1)^2"), None), (hours, None), (hours, 4)):
        sweeps = (gd.sweep(objective, None, RATES, 400, batch_size=size, keep=keep, **method) for keep in (None, 30))
        whole, thin = ([verdict.cause for verdict in judge(runs)] for runs in sweeps)
        assert whole == thin


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rate": 0.04, "steps": 1000}, "optimum"),
        ({"rate": 1}, "rate_too_high"),
        ({"rate": 1e-6}, "rate_too_low"),
        ({"rate": 0.02, "steps": 2000, "batch_size": 2}, "noise"),
        ({"maximize": True}, "unbounded"),
    ],
)
def test_logistic_regression(hours, options, cause):
    assert gd.diagnose(gd.descend(hours, **options)).cause == cause


def test_classes_that_only_touch_are_separable_in_part():
    diagnosis = gd.diagnose(gd.descend(gd.Logistic([-1, 0, 0, 1], [0, 0, 1, 1]), rate=1, steps=2000))
    assert diagnosis.cause == "separable"
    assert "in part" in diagnosis.message


def test_a_blow_up_is_blamed_on_the_rate_even_after_a_schedule_has_calmed_it(make_model):
    run = gd.descend(make_model("Linear"), None, 10, 300, schedule=gd.Exponential())
    assert gd.diagnose(run).cause == "rate_too_high"


def test_the_limit_is_quoted_for_plain_descent_only(blood_pressure):
    assert "2/L = 0.00047967" in gd.diagnose(gd.descend(blood_pressure, rate=0.0005)).message
    assert "2/L" not in gd.diagnose(gd.descend(blood_pressure, rate=0.01, optimizer=gd.Momentum())).message


@pytest.fixture(scope="module")
def ailing_runs(hours, blood_pressure, make_model):
    runs = [gd.descend(gd.Function(text), start, rate, 200) for text, start, rate, _ in CASES]
    return [
        *runs,
        gd.descend(gd.Function("x^2+y^2"), (1, 0.5), maximize=True),
        gd.descend(gd.Function("x^3-3x+y^2"), (0, 1), 0.7),
        gd.descend(gd.Function("|x|+|y|"), (1.03, 0.52), 0.02),
        gd.descend(blood_pressure, rate=0.0004, steps=300),
        gd.descend(hours, maximize=True),
        gd.descend(make_model("Linear"), batch_size=2, steps=300),
        gd.descend(gd.Logistic([-2, -1, 1, 2], [0, 0, 1, 1])),
    ]


@pytest.mark.parametrize("remedy", Remedy)
def test_every_kind_of_fix_helps(remedy, ailing_runs):
    fixes = [fix for run in ailing_runs for fix in gd.diagnose(run).fixes if fix.remedy == remedy]
    assert fixes
    for fix in fixes:
        before, after = fix.run, fix.apply()
        was, now = gd.diagnose(before).cause, gd.diagnose(after).cause
        case = (before.objective, fix.changes, now)
        if now == "optimum":
            continue
        assert now not in ("undefined", "rate_too_high", "separable", "flat", "not_an_optimum"), case
        if was in ("unbounded", "undefined", "separable"):
            assert now != "unbounded" or np.isnan(before.values[0]), case
        else:
            assert after.recipe.sign * (after.values[-1] - before.values[-1]) < 0, case


@pytest.mark.parametrize(
    ("formula", "start"), [("x+y^4", (0, 1)), ("sqrt(x)+y^2", (0.5, 1)), ("e^-x", (0, 0)), ("1/(1+e^-x)", (0, 0))]
)
def test_no_new_start_or_rate_is_offered_where_there_is_no_minimum(formula, start):
    diagnosis = gd.diagnose(gd.descend(gd.Function(formula), start))
    assert [fix.remedy for fix in diagnosis.fixes] == [Remedy.bowl]


def test_a_degenerate_minimum_is_no_saddle_just_beside_itself():
    run = gd.descend(gd.Function("x^2y^2"), (1, 2), 7, 200, optimizer=gd.AdamW())
    assert gd.diagnose(run).cause != "not_an_optimum"


def test_a_slope_lost_to_underflow_is_flat_ground_and_no_optimum():
    assert gd.diagnose(gd.descend(gd.Function("y^2 - exp(-x^2)"), (40, 1), 0.1, 200)).cause == "flat"
    assert gd.diagnose(gd.descend(gd.Function("y^4 + y^2"), (40, 1), 0.1, 200)).cause == "optimum"


def test_adam_jittering_at_a_high_rate_is_calmed_by_its_fix():
    run = gd.descend(gd.Function("(1-x)^2 + 100(y-x^2)^2"), (-1.2, 1), 0.5, 2000, optimizer=gd.Adam())
    assert gd.diagnose(run).fix.apply().values[-1] < 0.1 * run.values[-16:].mean()


@pytest.mark.parametrize("formula", ["x^2+y^2", "|x|+2|y|", "x-ln x+y^2", "tan x+y^2", "x^3-3x+y^2", "1/(x-y)+x^2"])
@pytest.mark.parametrize("method", [{}, {"optimizer": gd.Momentum()}])
def test_a_run_is_diagnosed_alike_alone_and_in_a_sweep(formula, method):
    starts = np.random.default_rng(0).uniform(-2, 2, (len(RATES), 2))
    for start in ((1.03, 0.52), starts):
        runs = gd.sweep(gd.Function(formula), start, RATES, 60, **method)
        alone = [gd.diagnose(run.lane[0]).message for run in runs]
        assert [diagnosis.message for diagnosis in gd.diagnose(runs)] == alone


def test_the_runs_of_a_large_sweep_share_the_work_and_keep_their_own_verdicts(monkeypatch):
    rates, sizes, terrain_of = np.geomspace(1e-9, 1e-4, 600), [], verdicts.terrain_of
    monkeypatch.setattr(
        verdicts, "terrain_of", lambda runs, motion: sizes.append(len(runs)) or terrain_of(runs, motion)
    )
    runs = gd.sweep(gd.Function("x^2+y^2"), (1, 0.5), rates, 20)
    assert all(f"λ = {number(run.rate, 6)} " in gd.diagnose(run).message for run in runs)
    assert sizes == [256, 256, 88]


@pytest.mark.parametrize("rate", [1e-5, 2e-3, 0.1])
def test_the_pole_that_is_named_is_the_one_ahead(rate):
    assert "pole at (−1.571, 0)" in gd.diagnose(gd.descend(gd.Function("tan x+y^2"), (0, 0), rate, 3)).message


@pytest.mark.parametrize(("formula", "start"), [("x^0.1+y^2", (1, 0.5)), ("-1/(x^2+y^2+0.0001)", (-0.4, 0.3))])
def test_a_steep_but_finite_drop_is_no_pole(formula, start):
    for method in ({}, {"optimizer": gd.Momentum()}):
        runs = gd.sweep(gd.Function(formula), start, RATES, 100, **method)
        assert "unbounded" not in {diagnosis.cause for diagnosis in gd.diagnose(runs)}


@pytest.mark.parametrize(
    ("formula", "start", "rate"),
    [
        ("cos(5tanh(x)+(x-2y)^3)-1/(1+(x-1)^2)", (1.42, -1.62), 1.449),
        ("cos(exp(-x^2)+exp(y)+2(x-2y)^3)-5tanh(x)", (-2.75, -2.52), 0.03806),
        ("2cos(x)+exp(-(x+y)^2)", (1.23, 1.76), 3),
        ("e^y+sin(x)", (1, 50), 1e-25),
    ],
)
def test_a_bounded_function_is_never_said_to_fall_for_ever(formula, start, rate):
    runs = gd.sweep(gd.Function(formula), start, [rate, *RATES], 200)
    assert "unbounded" not in {diagnosis.cause for diagnosis in gd.diagnose(runs)}


@pytest.mark.parametrize("formula", ["y^2-1/e^x", "ln(e^x+e^y)", "1/(-exp(x-2y))"])
def test_an_underflow_is_no_pole_and_no_edge_of_the_domain(formula):
    for diagnosis in gd.diagnose(gd.sweep(gd.Function(formula), (1.3, 0.5), [1e-4, 0.01, 0.1, 1, 30], 200)):
        assert diagnosis.cause == "unbounded"
        assert "pole" not in diagnosis.message


def test_a_slanting_valley_that_falls_for_ever_is_followed():
    assert cause_of("y-sqrt(x+y)", (1.3, 0.5), 0.1) == "unbounded"


def test_a_missing_minimum_comes_before_a_rate_that_overflows():
    runs = gd.sweep(gd.Function("x+y^4"), (1, 2), RATES, 200)
    assert runs[-1].steps[-1] < 200
    assert {diagnosis.cause for diagnosis in gd.diagnose(runs)} == {"unbounded"}


def test_being_thrown_far_does_not_widen_the_stopping_test():
    assert cause_of("5exp(exp(-y^2)+5x^3)-tanh(y)+0.1y^2", (2.5, -1.17), 0.07882) == "rate_too_high"


def test_a_gradient_that_overflows_is_blamed_on_the_rate_and_not_on_the_domain():
    assert cause_of("0.1tanh(exp(x+y))+y^2", (-1.15, -0.68), 1.449) == "rate_too_high"


def test_the_bottom_of_a_crease_is_no_saddle():
    runs = gd.sweep(gd.Function("|xy|"), (1.02, 2.62), np.geomspace(0.01, 3, 40), 200)
    assert "not_an_optimum" not in {diagnosis.cause for diagnosis in gd.diagnose(runs)}


@pytest.mark.parametrize(
    ("formula", "start", "cause"),
    [
        ("(x-y)^2-exp(-(x+y)^2)", (5, 5.5), "flat"),
        ("(x-y)^2-exp(-(x+y)^2)", (4000, 4001), "flat"),
        ("(x-y)^2+tanh(x+y)", (20, 21), "flat"),
        ("(x-y)^2-exp(-(x+y)^2)", (0.2, 0.5), "optimum"),
        ("-exp(-(x-y)^2)", (40, 40.5), "optimum"),
        ("(x-y)^2+(x+y)^2+exp(-(x-10)^2)", (0.5, -0.5), "optimum"),
    ],
)
def test_a_valley_floor_whose_slope_has_faded_is_no_optimum(formula, start, cause):
    assert cause_of(formula, start, 0.1) == cause


@pytest.mark.parametrize("formula", ["ln|x|+y^2", "1/(xy)+x^2+y^2", "ln(x^2+y^2)+x^2+y^2"])
def test_a_pole_is_not_offered_as_a_place_to_start(formula):
    diagnosis = gd.diagnose(gd.descend(gd.Function(formula), (-0.4, 0.3), 0.001))
    assert diagnosis.cause == "unbounded"
    for fix in diagnosis.fixes:
        assert gd.diagnose(fix.apply()).cause == "optimum"
