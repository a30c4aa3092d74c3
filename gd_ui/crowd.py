"""How many students have lately asked this server for a new sweep."""

import math
import threading
from contextvars import ContextVar

from cachetools import TTLCache

from gd_ui.turns import waiting

#: So many students, each asking every few seconds, can all have the full budget of work.
_WITHOUT_SHARING = 5
#: When a whole class starts at once, the queue shows it seconds before the count of students does.
_SHARES_PER_WAITER = 4

student: ContextVar[str] = ContextVar("student", default="")

_recent: TTLCache[str, None] = TTLCache(maxsize=1000, ttl=10)
_lock = threading.Lock()


def join_crowd() -> int:
    """Count the calling student in, and say into how many shares the budget must be cut."""
    with _lock:
        _recent[student.get()] = None
        return max(math.ceil(len(_recent) / _WITHOUT_SHARING), _SHARES_PER_WAITER * waiting())
