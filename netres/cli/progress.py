"""A progress bar on standard error, when that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LINE_SECONDS = 10.0


@contextmanager
def progress_bar(
    label: str, total: int | None, in_logs: bool = False
) -> Iterator[Callable[[int], None] | None]:
    """Gives the function that advances it. A total of None is unknown; one of 0 needs no bar.

    With `in_logs`, an output that is no terminal gets a line now and then.
    """
    if total == 0 or not sys.stderr.isatty():
        yield _lines(label, total) if in_logs and total else None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(label, total=total)

    def advance(count: int) -> None:
        bar.start()  # not sooner: the bar of an earlier step may still have had the screen
        bar.advance(task, count)

    try:
        yield advance
    finally:
        bar.stop()


def _lines(label: str, total: int) -> Callable[[int], None]:
    done, last = 0, time.monotonic()

    def advance(count: int) -> None:
        nonlocal done, last
        done += count
        if time.monotonic() - last >= _LINE_SECONDS:
            last = time.monotonic()
            print(f"{label}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    return advance
