"""How the event loop hands blocking calls to threads.

Two threads that both compute gain nothing side by side: they pass the interpreter's lock back and
forth at every system call, and each pass costs CPU. So the loop stands by for a moment while a call
that waits for no server runs alone. A call that takes longer goes on beside it.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

STAND_BY_SECONDS = 0.03


class BlockingCalls:
    """One thread, which makes its calls in order. `is_local`: they wait for no server."""

    def __init__(self, name: str, is_local: bool) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._is_local = is_local

    def run(self, function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        call = self._thread.submit(function, *arguments)
        if self._is_local:
            with suppress(TimeoutError):
                call.exception(STAND_BY_SECONDS)
        return asyncio.wrap_future(call)

    def close(self) -> None:
        self._thread.shutdown()
