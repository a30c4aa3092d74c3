import csv
import io
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import gd_core as gd
from gd_ui import address, exports, own_tables
from gd_ui.figures import figure
from gd_ui.scenes import scene_of
from gd_ui.settings import DEFAULTS, OWN

AWKWARD = b"=1+1,</script><img src=x>\n1,@a\n2,=b\n3,@a\n4.5,=b\n5,\"''' + c\"\n6,\"''' + c\"\n2.5,\"''' + c\"\n"


@pytest.fixture
def awkward():
    return scene_of(DEFAULTS["softmax"].but(data=OWN, table=own_tables.from_bytes(AWKWARD)))


def test_names_put_no_markup_in_the_page_and_no_formula_in_the_csv(awkward):
    assert "<img" not in exports.stage_html(awkward)
    header = next(csv.reader(io.StringIO(exports.iterations_csv(awkward).decode("utf-8-sig"))))
    assert any("=1+1" in name for name in header)
    assert not any(name.startswith(("=", "+", "-", "@")) for name in header)


def test_the_script_repeats_the_run_on_the_page(awkward, tmp_path):
    (tmp_path / "descent.py").write_text(exports.script(awkward), encoding="utf-8")
    np.testing.assert_allclose(runpy.run_path(str(tmp_path / "descent.py"))["path"], awkward.run.path, atol=1e-9)


def test_the_csv_has_every_step_of_a_run_that_the_stage_thins():
    scene = scene_of(DEFAULTS[""].but(formula="x^2+y^2", x0=1.0, rate=0.001, steps=2000))
    table = np.loadtxt(io.BytesIO(exports.iterations_csv(scene)), delimiter=",", skiprows=1, encoding="utf-8")
    assert len(scene.run.path) < 500
    np.testing.assert_allclose(table[:, 3], 0.998 ** np.arange(2001))


def test_the_csv_of_a_chaotic_run_ends_where_the_stage_does():
    settings = DEFAULTS["logistic"].but(data="hours", standardize=False, optimizer=gd.Momentum(), rate=1.0, steps=2000)
    scene = scene_of(settings)
    table = np.loadtxt(io.BytesIO(exports.iterations_csv(scene)), delimiter=",", skiprows=1, encoding="utf-8")
    np.testing.assert_allclose(table[-1, 3:5], scene.run.path[-1])


@pytest.mark.parametrize("view", ["map", "surface", "curve"])
@pytest.mark.parametrize("objective", [gd.Function("x^2+4y^2"), gd.Linear([1, 2, 4], [3, 5, 8], "mean")])
def test_a_run_becomes_a_figure_in_one_call(objective, view):
    run = gd.descend(objective, (2, 1), 0.05, 20)
    path = figure(run, view).data[-2]
    np.testing.assert_array_equal(path.y, run.values if view == "curve" else run.path[:, 1])


def test_many_weights_have_a_map_but_no_surface():
    run = gd.fit(gd.load_dataset("iris"), "species", ["sepal length (cm)"], "softmax").run
    assert "projection" in figure(run).layout.xaxis.title.text
    with pytest.raises(gd.InputError, match="two weights"):
        figure(run, "surface")


def test_the_notebook_example_runs():
    example = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "notebook_example.py"))
    assert example["fit"].converged
    assert len(example["picture"].data) == 4


@pytest.mark.parametrize(
    ("page", "bound_to", "expected"),
    [
        ("http://localhost:8501/lab/linear", None, ["http://192.0.2.7:8501/lab/linear"]),
        ("http://127.0.0.1:8501", "0.0.0.0", ["http://192.0.2.7:8501"]),
        ("http://localhost:8501", "127.0.0.1", []),
        ("https://lab.example/linear", "127.0.0.1", ["https://lab.example/linear"]),
    ],
)
def test_a_shared_address_is_one_that_others_can_reach(page, bound_to, expected):
    assert address.reachable(page, bound_to, ["192.0.2.7"]) == expected


def test_this_machines_addresses_leave_out_loopback():
    assert not any(re.match(r"127\.", host) for host in address.network_hosts())
