"""Files to take home. Users' text stays text in each."""

import base64
import json
import re

import numpy as np
import pandas as pd

from gd_core.arrays import same_points
from gd_core.descent import record
from gd_core.runs import Run
from gd_core.script import fits_in_script, numpy_script, script_bundle
from gd_ui.escaping import for_spreadsheet
from gd_ui.palette import PALETTES
from gd_ui.problems import Problem
from gd_ui.scenes import Scene
from gd_ui.stage.assets import own_files, plotly_js

MAX_CSV_CELLS = 3_000_000

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Descent Lab</title>
<link rel="icon" href="data:,">
<style>
body {{ margin: 10px 16px; background: {light}; --dl-above: 20px; }}
@media (prefers-color-scheme: dark) {{ body {{ background: {dark}; }} }}
{css}
.dl-heading {{ display: block; }}
</style>
</head>
<body>
<main></main>
<script type="application/json" id="scene">{scene}</script>
<script src="{plotly}"></script>
<script type="importmap">{modules}</script>
<script type="module">import "stage/offline.js";</script>
</body>
</html>
"""


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _script_url(source: bytes) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{_base64(source)}"


def stage_html(scene: Scene) -> str:
    """The same stage, with its data inlined. All of the user's text is inside the base64 parts."""
    modules = {
        f"stage/{name}": _script_url(re.sub(rb'from "\./', b'from "stage/', source))
        for name, source in own_files().items()
        if name.endswith(".js") and name != "online.js"
    }
    return _PAGE.format(
        light=PALETTES["light"]["paper"],
        dark=PALETTES["dark"]["paper"],
        css=own_files()["stage.css"].decode(),
        scene=json.dumps({"cursor": scene.cursor, "parts": [_base64(part.payload) for part in scene.parts]}),
        plotly=_script_url(plotly_js()),
        modules=json.dumps({"imports": modules}),
    )


def script(scene: Scene) -> str | bytes:
    run, training = scene.run, scene.problem.training
    assert run
    return numpy_script(run, training=training) if fits_in_script(run) else script_bundle(run, training)


def iterations(run: Run, problem: Problem, in_file_units: bool = False) -> pd.DataFrame:
    """One row for each kept step."""
    names = problem.weight_names
    columns = {"step": run.steps, run.objective.symbol: run.values, "rate": run.rates_used}
    if problem.training:
        names = [f"{name} ({meaning})" for name, meaning in zip(names, problem.weight_meanings, strict=True)]
    columns |= dict(zip(names, run.path.T, strict=False))
    if problem.training and in_file_units:
        with np.errstate(all="ignore"):
            converted = problem.training.in_file_units(run.path).reshape(len(run.path), -1)
        columns |= {f"{name} in file units": column for name, column in zip(names, converted.T, strict=True)}
    return pd.DataFrame(columns)


def iterations_csv(scene: Scene) -> bytes:
    """Every step, unless that would pass MAX_CSV_CELLS or cannot be repeated; then the steps that the stage keeps."""
    run = scene.run
    assert run
    steps = run.recipe.steps
    if len(run.lane.steps) <= steps and steps * (2 * run.objective.size + 3) <= MAX_CSV_CELLS:
        whole = record(run.objective, run.path[0], run.rate, run.recipe)[0]
        # In a chaotic run, the rounding of one lane alone leads to another path than the one on the stage.
        if whole.steps[-1] == run.steps[-1] and same_points(whole.path[run.steps], run.path):
            run = whole
    table = iterations(run, scene.problem, scene.settings.standardize).rename(columns=for_spreadsheet)
    return table.to_csv(index=False).encode("utf-8-sig")  # the mark makes Excel read subscripts right
