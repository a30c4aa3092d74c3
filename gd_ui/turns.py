"""Students' arithmetic takes turns.

Threads that each make thousands of small numpy calls spend more time handing the interpreter to one
another than computing. A long job is overtaken, so nobody waits for it and nothing can deadlock.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_LONGEST_TURN_SECONDS = 0.25


@dataclass
class _Turn:
    begun: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)
    ends_by: float = 0.0


_last: _Turn | None = None
_lock = threading.Lock()
_queue: set[threading.Event] = set()


def waiting() -> int:
    """How many are waiting for their turn."""
    return len(_queue)


@contextmanager
def my_turn() -> Iterator[None]:
    global _last
    with _lock:
        ahead, _last = _last, (mine := _Turn())
    if ahead:
        _queue.add(mine.begun)
        ahead.begun.wait()
        ahead.over.wait(ahead.ends_by - time.monotonic())
        _queue.remove(mine.begun)
    mine.ends_by = time.monotonic() + _LONGEST_TURN_SECONDS
    mine.begun.set()
    try:
        yield
    finally:
        mine.over.set()
