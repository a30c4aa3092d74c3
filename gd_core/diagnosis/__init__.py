"""Why a run ended as it did.

motion     what the path and its values show
terrain    what the ground is like where it ended: from a regression's reference, or from
           ground, probes and rays, which feel a function around and ahead of a point
rules      from motion and terrain to a cause and the template of a sentence
phrases    the numbers and words that fill a template
verdicts   those three, put together for a sweep
landmarks  whether a function has an optimum anywhere
fixes      what to change
"""

from gd_core.diagnosis.causes import Cause, Outcome, Remedy, Verdict
from gd_core.diagnosis.fixes import Diagnosis, Fix, best_rate, diagnose, remedies_for
from gd_core.diagnosis.verdicts import STOPPING_TEST, judge

__all__ = [
    "STOPPING_TEST",
    "Cause",
    "Diagnosis",
    "Fix",
    "Outcome",
    "Remedy",
    "Verdict",
    "best_rate",
    "diagnose",
    "judge",
    "remedies_for",
]
