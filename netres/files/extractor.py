"""Reads documents in child processes, so that no file can hang, bloat or crash a crawl.

Not through multiprocessing or a pool built on it: their children import the user's main script,
and a script that starts a crawl without a `__main__` guard would start it again in each.
"""

import asyncio
import json
import logging
import os
import signal
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path
from subprocess import PIPE, Popen

from netres.errors import NetresError
from netres.web.documents import Document
from netres.web.filetypes import FileType

logger = logging.getLogger(__name__)

# The child takes our import path, which under scrapyd holds a zipped egg.
_START = (
    "import json, sys; sys.path[:], memory_mb = json.loads(sys.argv[1]); "
    "from netres.files.extractor_child import main; main(memory_mb)"
)


class Extractor:
    """A pool of reading processes. A document that defeats its process is flagged, not raised."""

    def __init__(self, processes: int = 2, seconds: float = 60.0, memory_mb: int = 1024) -> None:
        if processes < 1 or not 0 < seconds <= 86_400 or memory_mb < 64:
            raise NetresError(
                f"cannot read documents with {processes} processes, {seconds} s and {memory_mb} MB:"
                " give at least 1 process, between 0 s and a day, and at least 64 MB"
            )
        self._seconds = seconds
        self._memory_mb = memory_mb
        self._threads = ThreadPoolExecutor(processes, thread_name_prefix="netres-extractor")
        self._children: dict[int, Popen[bytes]] = {}  # each thread has its own
        self._lock = threading.Lock()
        self._closed = False

    async def read(self, path: Path, filetype: FileType) -> Document:
        """The time cap runs from when a process takes the document, not while it waits."""
        if filetype.pagetype in ("image", "video"):
            return Document("", "")
        return await asyncio.wrap_future(self._threads.submit(self.read_blocking, path, filetype))

    async def close(self) -> None:
        """End the processes and wait for them. Reads still under way are cancelled."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self.close_blocking)

    def read_blocking(self, path: Path, filetype: FileType) -> Document:
        """For a caller with no event loop. Each thread that calls it gets a process."""
        request = [self._seconds, str(path.absolute()), *astuple(filetype)]
        child = None
        try:
            child = self._child()
            assert child.stdin and child.stdout
            os.write(child.stdin.fileno(), json.dumps(request).encode() + b"\n")
            document = Document(*json.loads(child.stdout.readline()))
        except (OSError, ValueError):
            if self._closed:  # we killed it: the document must not be recorded as broken
                raise CancelledError from None
            if child and _stop(child) == -signal.SIGALRM:
                return Document("", "", "timeout")
            logger.warning("The text of %r could not be read: its process failed", path.name)
            return Document("", "", "broken")
        if document.flag == "too_large":  # the process may be bloated now
            _stop(child)
        return document

    def _child(self) -> Popen[bytes]:
        """This thread's process, started when first needed and again after each death."""
        with self._lock:
            if self._closed:
                raise CancelledError
            if child := self._children.get(threading.get_ident()):
                if child.poll() is None:
                    return child
                _stop(child)
            setup = [[str(Path(__file__).parents[2]), *map(str, sys.path)], self._memory_mb]
            child = self._children[threading.get_ident()] = Popen(
                [sys.executable, "-P", "-c", _START, json.dumps(setup)],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,  # never read: the child dies when it closes
                # pypdfium2 may load numpy, whose thread pool would eat the memory cap.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                process_group=0,  # out of reach of the terminal's Ctrl-C
            )
            return child

    def close_blocking(self) -> None:
        with self._lock:
            self._closed = True
        for child in self._children.values():
            child.kill()
        self._threads.shutdown()
        for child in self._children.values():
            _stop(child)


def read_capped(path: Path, filetype: FileType) -> Document:
    """Read one document under the default caps, blocking."""
    extractor = Extractor()
    try:
        return extractor.read_blocking(path, filetype)
    finally:
        extractor.close_blocking()


def _stop(child: Popen[bytes]) -> int:
    with child:  # closes its pipes, and waits for it
        child.kill()
    return child.returncode
