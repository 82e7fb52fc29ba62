"""The extractor's child process: a JSON line in names a file, a JSON line out is its text."""

import fcntl
import json
import os
import resource
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path

from netres.web.documents import read_document
from netres.web.filetypes import FileType


def main(lifeline: int, seconds: float, memory_mb: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _die_with_parent(lifeline)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # a lower limit is in force already
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a parser prints must not be taken for a reply
    for line in sys.stdin.buffer:
        path, *filetype = json.loads(line)
        signal.alarm(int(seconds) + 5)  # in case the parent is stopped, or SIGIO does not kill
        document = read_document(Path(path), FileType(*filetype))
        signal.alarm(0)
        reply = json.dumps([document.title, document.text, document.flag], ensure_ascii=False)
        replies.write(reply.encode() + b"\n")
        replies.flush()


def _die_with_parent(lifeline: int) -> None:
    """When the parent's end of this pipe closes, SIGIO ends us even inside a native parser."""
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    closed = select.poll()
    closed.register(lifeline, select.POLLIN)
    if closed.poll(0):
        sys.exit()
