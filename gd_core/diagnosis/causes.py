"""The words of a diagnosis."""

from enum import StrEnum, auto
from typing import NamedTuple


class Cause(StrEnum):
    optimum = auto()
    not_an_optimum = auto()
    flat = auto()
    unbounded = auto()
    rate_too_high = auto()
    rate_too_low = auto()
    ill_conditioned = auto()
    separable = auto()
    undefined = auto()
    kink = auto()
    noise = auto()
    unfinished = auto()


class Outcome(StrEnum):
    """What a run looks like, whatever the cause. It colours the slider's track."""

    slow = "too slow"
    converges = "converges"
    oscillates = "oscillates"
    diverges = "diverges"
    nowhere = "no optimum"


class Remedy(StrEnum):
    """A kind of fix, by the words on its button."""

    lower_rate = "Lower the rate"
    raise_rate = "Raise the rate"
    more_steps = "Take more steps"
    ascend = "Ascend instead"
    descend = "Descend instead"
    bowl = "Try the bowl x² + y²"
    dome = "Try the dome −x² − y²"
    move_start = "Move the start"
    standardize = "Standardise the features"
    momentum = "Add momentum"
    penalty = "Add an L2 penalty"
    decay = "Let the rate decay"
    all_rows = "Use all the rows"


class Verdict(NamedTuple):
    cause: Cause
    outcome: Outcome
    #: One plain sentence: a short heading, a colon, and this run's numbers.
    message: str
    #: None where this way leads to no optimum: `remedies_for` then looks for a way that does.
    remedies: tuple[Remedy, ...] | None
    #: For a run that converged, the first kept step from which it stayed within the tolerance.
    converged_at: int | None
