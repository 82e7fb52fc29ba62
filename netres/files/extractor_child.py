"""The extractor's child process: a JSON line in names a file, a JSON line out is its text."""

import fcntl
import json
import os
import resource
import signal
import sys
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from netres.web.documents import read_document
from netres.web.filetypes import FileType


def main(memory_mb: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The default action of these signals ends the process even inside a native parser:
    # SIGALRM at the time cap, and SIGIO when the parent's end of our stderr closes.
    for fatal in (signal.SIGALRM, signal.SIGIO):
        signal.signal(fatal, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [fatal])
    lifeline, replies = os.dup(2), os.fdopen(os.dup(1), "wb")
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    for stream in (1, 2):  # whatever a parser prints must not be taken for a reply
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # a lower limit is in force already
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    for line in sys.stdin.buffer:
        seconds, path, *filetype = json.loads(line)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        document = read_document(Path(path), FileType(*filetype))
        signal.setitimer(signal.ITIMER_REAL, 0)
        replies.write(json.dumps(astuple(document), ensure_ascii=False).encode() + b"\n")
        replies.flush()
