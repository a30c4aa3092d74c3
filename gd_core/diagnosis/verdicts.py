"""From a sweep to the verdict on each of its lanes."""

from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from gd_core.arrays import quiet
from gd_core.diagnosis.causes import Cause, Verdict
from gd_core.diagnosis.motion import Motion
from gd_core.diagnosis.phrases import Phrases
from gd_core.diagnosis.rules import Rules
from gd_core.diagnosis.terrain import terrain_of
from gd_core.runs import Run, Sweep

STOPPING_TEST = (
    "Every step is taken. A run has converged when it ends within 0.1% of its journey from a point where "
    "the gradient vanishes; a regression's loss must also be within 0.01% of its least value."
)

#: Judging this many lanes costs little more than judging one, and their probes still fit in the processor's cache.
_TOGETHER = 256

_judged: WeakKeyDictionary[Sweep, dict[int, list[Verdict]]] = WeakKeyDictionary()


def judge(runs: Sweep) -> list[Verdict]:
    """The verdict on every lane of a sweep."""
    return [verdict for block in range(-(-len(runs) // _TOGETHER)) for verdict in _judge_block(runs, block)]


def verdict_on(run: Run) -> Verdict:
    """The run's neighbours in its sweep are judged with it, and their verdicts are kept until they are asked for."""
    block, position = divmod(run.position, _TOGETHER)
    try:
        return _judged[run.sweep][block][position]
    except KeyError:
        verdicts = _judged.setdefault(run.sweep, {})[block] = _judge_block(run.sweep, block)
        return verdicts[position]


def _judge_block(whole: Sweep, block: int) -> list[Verdict]:
    runs = whole.part(block * _TOGETHER, (block + 1) * _TOGETHER)
    pending, verdicts = np.ones(len(runs), dtype=bool), dict[int, Verdict]()
    with quiet():
        motion = Motion(runs)
        terrain = terrain_of(runs, motion)
        phrases = Phrases(runs, motion, terrain)
        for among, cause, outcome, sentence, remedies in Rules(runs, motion, terrain):
            if not (lanes := (pending & among).nonzero()[0]).size:
                continue
            arrivals = terrain.settled_at[lanes].tolist() if cause is Cause.optimum else repeat(None)
            rows = zip(repeat(cause), repeat(outcome), phrases.fill(sentence, lanes), repeat(remedies), arrivals)
            verdicts.update(zip(lanes.tolist(), map(Verdict._make, rows), strict=True))
            pending[lanes] = False
            if len(verdicts) == len(pending):
                break
    return [verdicts[lane] for lane in range(len(pending))]
