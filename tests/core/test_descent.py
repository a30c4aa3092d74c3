from itertools import combinations, islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gd_core as gd
from gd_core.loop import batches
from gd_core.optimizers import OPTIMIZERS
from gd_core.progress import watching
from gd_core.schedules import SCHEDULES

BOWL = gd.Function("x^2 + 3y^2 + sin(xy)")
METHODS = [{"optimizer": each()} for each in OPTIMIZERS.values()]
METHODS += [{"schedule": each()} for each in SCHEDULES.values()]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: str(*method.values()))
def test_a_sweep_is_its_single_runs(method, make_model):
    rates = [0.001, 0.03, 0.1]
    for objective, start, size in ((BOWL, (1, 0.5), None), (make_model("Softmax"), None, 7)):
        runs = gd.sweep(objective, start, rates, 25, batch_size=size, seed=3, **method)
        for rate, run in zip(rates, runs, strict=True):
            alone = gd.descend(objective, start, rate, 25, batch_size=size, seed=3, **method)
            assert_allclose(run.path, alone.path, rtol=1e-8, atol=1e-11)
            assert_allclose(run.values, objective.value(run.path), rtol=1e-12)
            assert_allclose(run.rates_used, alone.rates_used)


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("method", [{}, {"optimizer": gd.Adam(), "maximize": True}, {"schedule": gd.Cosine()}])
def test_a_lone_run_on_a_small_table_is_a_lane_of_a_sweep(make_model, kind, method, l2):
    for rows, reduction in ((10, "sum"), (60, "mean")):
        model = make_model(kind, rows, reduction, l2)
        alone, lane = gd.descend(model, None, 0.02, 30, **method), gd.sweep(model, None, [0.02, 1], 30, **method)[0]
        assert_allclose(alone.path, lane.path, rtol=1e-8, atol=1e-11)
        assert_allclose(alone.values, lane.values, rtol=1e-9)


@pytest.mark.parametrize("optimizer", [gd.Plain(), gd.Momentum(), gd.Nesterov()])
@pytest.mark.parametrize(
    ("formula", "start", "rate"),
    [("x^2+y^2", (1, 0.5), 100), ("(x+y)^2+x^6", (3, 1), 1), ("sqrt(x)+y^2", (0, 1), 0.1), ("1/x+y", (1e-170, 1), 1)],
)
def test_a_lone_run_on_a_function_stops_where_a_lane_does(optimizer, formula, start, rate):
    function = gd.Function(formula)
    alone = gd.descend(function, start, rate, 200, optimizer=optimizer)
    lane = gd.sweep(function, start, [rate, 1], 200, optimizer=optimizer)[0]
    assert alone.steps[-1] < 200
    assert_allclose(alone.path, lane.path, rtol=1e-9)
    assert_allclose(alone.lane.beyond, lane.lane.beyond, rtol=1e-9)


def test_a_diverging_lane_ends_early_and_spoils_no_other():
    calm, wild = gd.sweep(gd.Function("x^2 + y^2"), (1, 0.5), [0.1, 100], 500)
    assert_allclose(calm.path[:, 0], 0.8 ** np.arange(501))
    assert_allclose(wild.path[:, 0], (-199.0) ** np.arange(68))
    assert np.isfinite(wild.values).all()


def test_thinning_keeps_true_rows_and_the_true_end():
    whole, thin = (gd.sweep(BOWL, (1, 0.5), [0.001, 0.9], 3000, keep=keep) for keep in (None, 60))
    assert len(thin.steps) < 120
    for full, kept in zip(whole, thin, strict=True):
        assert kept.steps[-1] == full.steps[-1]
        assert_array_equal(kept.path, full.path[kept.steps])


def test_a_run_that_cannot_start_has_one_row():
    run = gd.descend(gd.Function("ln x"), (-1, 0))
    assert run.path.tolist() == [[-1, 0]]
    assert np.isnan(run.values).all()


def test_batch_gradients_are_unbiased(make_model, kind):
    model = make_model(kind, rows=7, reduction="sum", l2=0.5)
    w = np.linspace(-1, 1, model.size)
    estimates = [model.on_batch(np.array(rows)).gradient(w) for rows in combinations(range(7), 3)]
    assert_allclose(np.mean(estimates, axis=0), model.gradient(w))


def test_a_batch_of_all_rows_is_batch_descent(make_model, kind):
    model = make_model(kind)
    assert_array_equal(gd.descend(model, batch_size=model.rows).path, gd.descend(model).path)


def test_each_epoch_deals_every_row_once_in_a_new_order():
    first, second = np.concatenate(list(islice(batches(10, 4, seed=0), 6))).reshape(2, 10).tolist()
    assert sorted(first) == sorted(second) == list(range(10))
    assert first != second


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        (gd.Constant(), [1, 1, 1, 1, 1]),
        (gd.StepDecay(every=2), [1, 1, 0.5, 0.5, 0.25]),
        (gd.Exponential(0.5), [1, 0.5, 0.25, 0.125, 0.0625]),
        (gd.InverseTime(1), [1, 1 / 2, 1 / 3, 1 / 4, 1 / 5]),
        (gd.Cosine(warmup=2), [0.5, 1, 1, 0.75, 0.25]),
    ],
)
def test_schedules_set_the_length_of_each_step(schedule, shares):
    run = gd.descend(gd.Function("-x"), (0, 0), 2, 5, schedule=schedule)
    assert_allclose(np.diff(run.path[:, 0]), 2 * np.array(shares))
    assert_allclose(run.rates_used[:-1], 2 * np.array(shares))


def test_backtracking_falls_at_every_step_whatever_the_rate():
    run = gd.descend(gd.Function("x - ln x + 50y^2"), (3, 1), 1000, 40, schedule=gd.Backtracking())
    assert len(run.values) == 41
    assert (np.diff(run.values) < 0).all()


def test_a_listener_can_stop_a_long_run():
    def stop(job, share_done):
        raise TimeoutError(share_done)

    with watching(stop), pytest.raises(TimeoutError) as stopped:
        gd.descend(BOWL, (1, 1), 0.01, 1_000_000)
    assert stopped.value.args[0] < 0.1
