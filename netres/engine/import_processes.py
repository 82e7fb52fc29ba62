"""The further processes of `netres import`. Each is a whole worker, as one on another machine is.

A child's standard input is a connection to its parent. It brings the settings and the files, and
later the word to stop. If it closes the parent has been killed, and the child ends at once.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from subprocess import Popen
from typing import Any, NamedTuple

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.conf import build_component_list

from netres.config import Config, usable_cores
from netres.settings import ITEM_PIPELINES
from netres.sources.inputs import Inputs
from netres.sources.layout import Layout

_MOST_BY_DEFAULT = 8  # more would mostly wait for the catalog's write lock
_BYTES_FOR_EACH = 8 << 20  # less is read in the time that a process takes to start
_ITEMS_FOR_EACH = 500  # of a limit, likewise
_COMPONENTS = ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "ADDONS")
_CLOSING_COUNTS = ("CLOSESPIDER_ITEMCOUNT", "CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_ERRORCOUNT")


class Orders(NamedTuple):
    """What a child needs. It takes the crawl's rules and its limit from the catalog."""

    settings: dict[str, Any]  # those of the command line
    crawl: str
    inputs: Inputs
    layout: Layout
    command: str  # the parent's name among the import's workers


def count_processes(
    settings: BaseSettings, config: Config, size: int, limit: int | None
) -> tuple[int, str | None]:
    """Returns how many processes are to read `size` bytes, and what keeps that at one."""
    worth = min(size // _BYTES_FOR_EACH, limit // _ITEMS_FOR_EACH if limit else size)
    count = config.import_processes or min(usable_cores(), _MOST_BY_DEFAULT, worth)
    if count <= 1:
        return 1, None
    if settings.getdict("FEEDS"):
        return 1, "a feed has one writer: leave out -o, and run `netres export` afterwards"
    if counted := next((name for name in _CLOSING_COUNTS if settings.getint(name)), None):
        return 1, f"{counted} counts in one: use -a limit"
    listed = (one for name in _COMPONENTS for one in build_component_list(settings.getdict(name)))
    own = next((one for one in listed if one not in ITEM_PIPELINES), None)
    if own and not config.import_processes:
        name = getattr(own, "__name__", own)
        return 1, f"{name} may need to see every item: if it does not, set NETRES_IMPORT_PROCESSES"
    return count, None


def given_settings(settings: BaseSettings) -> dict[str, Any]:
    """Returns the settings that a child would not find by itself."""
    least = SETTINGS_PRIORITIES["cmdline"]
    given = {n: settings[n] for n in settings if (settings.getpriority(n) or 0) >= least}
    return given | {"LOG_FILE_APPEND": True}


class Child:
    """The parent's side. If a child ends early, the other workers take over its parts."""

    def __init__(self, orders: Orders, warn: Callable[[str], None]) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self._process = Popen(
                [sys.executable, "-P", "-m", "netres", "import", "--child"],
                stdin=theirs.fileno(),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )
        self._warn, self._is_stopped = warn, False
        self._sent = threading.Event()
        # Not the event loop's own threads: there are few of those, and this one lasts.
        self._thread = threading.Thread(target=self._attend, args=[orders], daemon=True)
        self._thread.start()

    async def stop(self) -> None:
        """Returns once it has committed what it holds, and has ended."""
        self._is_stopped = True
        await asyncio.to_thread(self._stop)

    def _stop(self) -> None:
        self._sent.wait()
        with suppress(OSError):
            self._connection.send("stop")
        self._thread.join()
        self._connection.close()

    def _attend(self, orders: Orders) -> None:
        cause = None
        with suppress(OSError, EOFError):
            try:
                self._connection.send(orders)
            finally:
                self._sent.set()
            cause = self._connection.recv()
        status = self._process.wait()  # until then, the others would take it for alive
        if status not in (0, 130) and not self._is_stopped:
            cause = cause or ("it was killed" if status < 0 else f"its exit status was {status}")
            self._warn(f"A process of the import has ended, and the others take over: {cause}")


class Parent:
    """The child's side."""

    def __init__(self) -> None:
        self._connection = Connection(sys.stdin.fileno())
        try:
            self.orders: Orders = self._connection.recv()
        except (OSError, EOFError):
            os._exit(1)
        self._stopped = Future[None]()
        threading.Thread(target=self._listen, daemon=True).start()

    def on_stop(self, stop: Callable[[], None]) -> None:
        """Has `stop` called on the event loop, once the parent says so."""
        asyncio.wrap_future(self._stopped).add_done_callback(lambda _: stop())

    def tell_failure(self, cause: str) -> None:
        with suppress(OSError):
            self._connection.send(cause)

    def _listen(self) -> None:
        with suppress(OSError, EOFError):
            self._connection.recv()
            self._stopped.set_result(None)
            self._connection.recv()
        os._exit(1)
