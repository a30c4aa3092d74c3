"""Keeps one server steady under a whole class."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threadpoolctl import threadpool_limits

from gd_ui.scenes import scene_of
from gd_ui.settings import DEFAULTS

_COLLECT_EVERY_SECONDS = 3
#: A rerun gives up the interpreter many times, and beside a long job waits this long to get it back.
_SWITCH_SECONDS = 0.0005


def _warm_up() -> None:
    for page, settings in DEFAULTS.items():
        if page != "practice":
            scene_of(settings)
    # The libraries' objects never die. Set aside, they no longer make every collection slow.
    gc.collect()
    gc.freeze()


async def _keep_tidy() -> None:
    await asyncio.to_thread(_warm_up)
    while True:
        await asyncio.sleep(_COLLECT_EVERY_SECONDS)
        gc.collect()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    sys.setswitchinterval(_SWITCH_SECONDS)
    # One student's matrix product must not take every core.
    with threadpool_limits(1):
        tidying = asyncio.create_task(_keep_tidy())
        yield
        tidying.cancel()
