"""What the stage's events do to the settings. They come from a browser, so they are checked like a link."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gd_core.diagnosis import diagnose
from gd_core.errors import InputError
from gd_core.notation import rounded
from gd_core.typed import read_number
from gd_ui import editing, session
from gd_ui.figures.base import Spec
from gd_ui.gallery import GALLERY, name_of
from gd_ui.links import KEYS
from gd_ui.problems import problem_of
from gd_ui.scenes import scene_of
from gd_ui.settings import Settings, checked_rate

_SLIDERS = {"rate": "The learning rate", "stride": "The stride"}


def on_stage_event(event: Spec) -> None:
    state = session.current()
    state.answered, state.complaint = event.get("number"), ""
    session.touch()
    try:
        with suppress(AttributeError, IndexError, KeyError, TypeError):  # not an event of ours
            _apply(event["changes"], state)
    except InputError as error:
        state.complaint = f"Not changed: {error}"


def _apply(event: Spec, state: session.Session) -> None:
    changes: dict[str, Any] = {
        field: None if event[field] is None else KEYS[field].read(str(event[field]))
        for field in ("rate", "stride", "step")
        if field in event
    }
    if "angle" in event:
        changes["angle"] = KEYS["angle"].read(str(event["angle"]))
    if "present" in event:
        changes["present"] = bool(event["present"])
    if typed := event.get("typed"):
        what = _SLIDERS[typed["key"]]
        changes[typed["key"]] = checked_rate(read_number(typed["text"], what).value, what)
    page = state.page or ""
    # While the controls hold a mistake, the stage shows the last good settings. Both follow it.
    state.good[page] = state.good[page].but(**changes)
    session.change(**changes)
    if "start" in event:
        at = [KEYS["x0"].read(str(event["start"][axis])) for axis in (0, 1)]
        moved = _start_at(state.good[page], at)
        state.good[page] = state.good[page].but(**moved)
        session.change(**moved)
    if "fix" in event:
        session.defer(partial(fixed, state.good[page], str(event["fix"])))
    if point := event.get("point"):
        at, reach = ([KEYS["x0"].read(str(each)) for each in point[name][:2]] for name in ("at", "reach"))
        session.defer(partial(editing.toggle_point, at, reach, st.session_state.get("new_class")))


def _start_at(settings: Settings, at: list[float]) -> dict[str, Any]:
    problem = problem_of(settings)
    if not settings.is_function:
        return {"weights": tuple(rounded(weight, 6) for weight in problem.plane.lift(np.array(at)))}
    if problem.of_x_alone and settings.page != "direction":
        return {"x0": at[0]}
    return {"x0": at[0], "y0": at[1]}


def fixed(shown: Settings, label: str, _: Settings | None = None) -> Settings:
    """The settings with the fix of this label made. It is found anew, for the run that was on show."""
    run = scene_of(shown).run
    assert run
    changes = dict(next((fix.changes for fix in diagnose(run).fixes if fix.label == label), {}))
    if "steps" in changes:
        if shown.steps >= shown.most_steps:
            raise InputError(f"This page takes up to {shown.most_steps:,} steps. Try another rate or method.")
        changes["steps"] = min(changes["steps"], shown.most_steps)
    if "start" in changes:
        start = changes.pop("start")
        if shown.is_function:
            changes |= {"x0": start[0], "y0": start[1], "window": shown.window_holding(*start)}
        else:
            changes["weights"] = start if any(start) else None
    if name := name_of(changes.get("formula", "")):
        example = GALLERY["Bowl"].changes | {"formula": GALLERY[name].formula}
        changes = example | {"rate": changes["rate"], "maximize": shown.maximize}
    if changes.keys() & {"optimizer", "schedule"}:
        changes["mistake"] = None
    return shown.but(**changes, step=None)
