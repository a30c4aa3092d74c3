import re

import pytest
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core.optimizers import OPTIMIZERS
from gd_core.schedules import SCHEDULES
from gd_core.working import rule_lines, work_rows, work_step, worked_lines

FUNCTION = gd.Function("x^2 + 3y^2 + sin(xy)")


def calculated(latex):
    """The formula reader serves as the student's calculator."""
    return gd.Function(re.sub(r"\{([\d.]+|\([^()]*\))\}(?!\{)", r"(\1)", latex)).value([0, 0])


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_typeset_rule_with_numbers_put_in_is_the_update(name, maximize):
    run = gd.descend(FUNCTION, (1, -0.5), 0.05, 5, optimizer=OPTIMIZERS[name](), maximize=maximize)
    for number in (0, 3):
        lines = worked_lines(work_step(run, number), 1, "y", digits=10)
        assert len(lines) == len(rule_lines(run.recipe.optimizer, maximize))
        for line in lines:
            worked, result = line.split(r" \leftarrow ")[1].split(" = ")
            assert calculated(worked) == pytest.approx(calculated(result), rel=1e-7, abs=1e-9)
        assert calculated(result) == pytest.approx(run.path[number + 1, 1], rel=1e-9)


@pytest.mark.parametrize("optimizer", [gd.Plain(), gd.Adam()])
@pytest.mark.parametrize("name", SCHEDULES)
def test_any_step_of_a_thinned_run_can_be_worked(make_model, optimizer, name):
    options = {"optimizer": optimizer, "schedule": SCHEDULES[name](), "batch_size": 16, "seed": 4}
    model = make_model("Logistic")
    whole, thin = (
        gd.descend(model, None, 0.1, 80, **options),
        gd.sweep(model, None, [1, 0.1], 80, keep=0, **options)[1],
    )
    for number in (0, 20, 79):
        assert_allclose(work_step(thin, number).next_w, whole.path[number + 1], rtol=1e-8)
    assert work_step(thin, 80).number == 79


@pytest.mark.parametrize("batch_size", [None, 3, 15])
@pytest.mark.parametrize(("reduction", "l2"), [("sum", 0), ("mean", 0.5)])
def test_row_shares_add_up_to_the_gradient(make_model, kind, reduction, l2, batch_size):
    run = gd.descend(make_model(kind, reduction=reduction, l2=l2), None, 0.01, 5, batch_size=batch_size)
    step = work_step(run, 2)
    rows = work_rows(step)
    assert_allclose(rows.shares.sum(axis=0) + rows.rest + rows.penalty, step.gradient, atol=1e-12)
    assert_allclose(rows.shares[:, 0], rows.factor * (rows.prediction - rows.y)[:, 0] * rows.x[:, 0])
    assert_allclose(run.path[2] - 0.01 * step.gradient, run.path[3])


@pytest.mark.parametrize("keep", [None, 40])
@pytest.mark.parametrize("rates", [[1], [1, 0.01, 3]])
@pytest.mark.parametrize("optimizer", [gd.Momentum(), gd.Nesterov()])
def test_the_worked_step_of_a_chaotic_run_is_the_one_on_the_stage(hours, optimizer, rates, keep):
    run = gd.sweep(hours, None, rates, 600, optimizer=optimizer, keep=keep)[0]
    step = work_step(run, 598)
    assert_allclose([step.w, step.next_w], run.path[-3:-1], rtol=1e-9)
