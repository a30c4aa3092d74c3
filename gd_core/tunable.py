"""Optimisers and schedules declare their settings once; checks, controls and links follow from that."""

from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Real
from typing import Any, ClassVar, cast

from gd_core.errors import InputError
from gd_core.notation import exact


@dataclass(frozen=True)
class Range:
    label: str
    latex: str
    low: float
    high: float
    whole: bool = False


def setting(default: float, label: str, latex: str, low: float, high: float) -> Any:
    """A dataclass field with its limits, both inclusive. An int default asks for whole numbers."""
    return field(default=default, metadata={"range": Range(label, latex, low, high, isinstance(default, int))})


@dataclass(frozen=True)
class Tunable:
    title: ClassVar[str]

    @classmethod
    @cache
    def ranges(cls) -> dict[str, Range]:
        return {each.name: each.metadata["range"] for each in fields(cls) if each.metadata}

    def __post_init__(self) -> None:
        for name, allowed in self.ranges().items():
            value: Any = getattr(self, name)
            fits = isinstance(value, Real) and allowed.low <= cast(float, value) <= allowed.high
            if not fits or (allowed.whole and value % 1):
                kind = "a whole number" if allowed.whole else "a number"
                span = f"from {exact(allowed.low)} to {exact(allowed.high)}"
                raise InputError(f"{type(self).__name__}'s {name} must be {kind} {span}, not {value}.")
            object.__setattr__(self, name, int(value) if allowed.whole else float(value))

    def __str__(self) -> str:
        """The name, with the settings that differ from their defaults: Adam(beta1=0.8)."""
        values = {each: getattr(self, each.name) for each in fields(self) if each.metadata}
        changed = [f"{each.name}={exact(value)}" for each, value in values.items() if value != each.default]
        return type(self).__name__ + (f"({','.join(changed)})" if changed else "")
