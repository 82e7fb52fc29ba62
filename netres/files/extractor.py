"""Reads documents in child processes, so that no file can hang, bloat or crash a crawl."""

import asyncio
import json
import logging
import os
import queue
import select
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from netres.errors import NetresError
from netres.web.documents import Document
from netres.web.filetypes import FileType

logger = logging.getLogger(__name__)

# The child takes our import path, which under scrapyd holds a zipped egg.
_START = (
    "import json, sys; sys.path[:], limits = json.loads(sys.argv[1]); "
    "from netres.files.extractor_child import main; main(*limits)"
)


class _Child:
    """One process, started when first needed and again after each death. One reader at a time."""

    def __init__(self, seconds: float, memory_mb: int) -> None:
        self._seconds = seconds
        self._memory_mb = memory_mb
        self._lock = threading.Lock()  # abort() comes from another thread
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline = -1
        self._aborted = False

    def read(self, path: Path, filetype: FileType) -> Document:
        request = [str(path.absolute()), filetype.pagetype, filetype.suffix, filetype.media_type]
        try:
            document = Document(*json.loads(self._ask(json.dumps(request).encode() + b"\n")))
        except TimeoutError:
            document = Document("", "", "timeout")
        except (OSError, EOFError, ValueError) as error:
            if not self._aborted:
                logger.warning("The text of %r could not be read: %s", path.name, error)
            document = Document("", "", "broken")
        else:
            if document.flag != "too_large":  # after which the process may be bloated
                return document
        self.stop()
        return document

    def abort(self) -> None:
        """End the read in progress, and refuse any more."""
        with self._lock:
            self._aborted = True
            if self._process:
                self._process.kill()

    def stop(self) -> None:
        with self._lock:
            if self._process:
                with self._process as process:  # closes its pipes, and waits for it
                    process.kill()
                os.close(self._lifeline)
                self._process = None

    def _ask(self, request: bytes) -> bytearray:
        process = self._running()
        assert process.stdin and process.stdout
        process.stdin.write(request)
        deadline = time.monotonic() + self._seconds
        ready = select.poll()
        ready.register(process.stdout, select.POLLIN)
        reply = bytearray()
        while not reply.endswith(b"\n"):
            if not ready.poll(max(0.0, deadline - time.monotonic()) * 1000):
                raise TimeoutError
            if not (piece := process.stdout.read(1 << 16)):
                raise EOFError("the reading process died")
            reply += piece
        return reply

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is not None:
            self.stop()  # it died while idle, which is not the next document's fault
        with self._lock:
            if self._aborted:
                raise EOFError("the extractor is closed")
            if self._process is None:
                self._process = self._start()
            return self._process

    def _start(self) -> subprocess.Popen[bytes]:
        theirs, self._lifeline = os.pipe()
        paths = [str(Path(__file__).parents[2]), *map(str, sys.path)]
        setup = json.dumps([paths, [theirs, self._seconds, self._memory_mb]])
        try:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", _START, setup],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs],
                # pypdfium2 may load numpy, whose thread pool would eat the memory cap.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                process_group=0,  # out of reach of the terminal's Ctrl-C
            )
        except OSError:
            os.close(self._lifeline)
            raise
        finally:
            os.close(theirs)


class Extractor:
    """A pool of reading processes. A document that defeats its process is flagged, not raised."""

    def __init__(self, processes: int = 2, seconds: float = 60.0, memory_mb: int = 1024) -> None:
        if processes < 1 or not 0 < seconds <= 86_400 or memory_mb < 64:
            raise NetresError(
                f"cannot read documents with {processes} processes, {seconds} s and {memory_mb} MB:"
                " give at least 1 process, between 0 s and a day, and at least 64 MB"
            )
        self._children = [_Child(seconds, memory_mb) for _ in range(processes)]
        # Last in, first out: a second process starts only when two documents overlap.
        self._idle = queue.LifoQueue[_Child]()
        for child in self._children:
            self._idle.put(child)
        self._threads = ThreadPoolExecutor(processes, thread_name_prefix="netres-extractor")
        self._closed = threading.Event()

    async def read(self, path: Path, filetype: FileType) -> Document:
        """The time cap runs from when a process takes the document, not while it waits."""
        if filetype.pagetype in ("image", "video"):
            return Document("", "")
        return await asyncio.wrap_future(self._threads.submit(self._read, path, filetype))

    async def close(self) -> None:
        """End the processes and wait for them. Reads still under way are cancelled."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self._close)

    def _read(self, path: Path, filetype: FileType) -> Document:
        child = self._idle.get()
        try:
            document = child.read(path, filetype)
        finally:
            self._idle.put(child)
        if self._closed.is_set() and document.flag == "broken":
            raise CancelledError  # we killed it: the document must not be recorded as broken
        return document

    def _close(self) -> None:
        self._closed.set()
        for child in self._children:
            child.abort()
        self._threads.shutdown()
        for child in self._children:
            child.stop()


def read_capped(path: Path, filetype: FileType) -> Document:
    """Read one document under the default caps, blocking."""
    child = _Child(seconds=60.0, memory_mb=1024)
    try:
        return child.read(path, filetype)
    finally:
        child.stop()
