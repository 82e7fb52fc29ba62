"""Sets Python's garbage collector and the C library's allocator for a crawl's process."""

import ctypes
import gc

# From glibc's <malloc.h>.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_memory() -> None:
    # What is imported by now lasts as long as the process, so the collector need not walk it.
    gc.freeze()
    gc.set_threshold(100_000, 10, 10)
    gc.enable()
    # Each page's tree is megabytes that live for a moment. By default they go back to the system,
    # and the next page pays a page fault for every 4 kB. Other C libraries lack or ignore these.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_TRIM_THRESHOLD, 32 << 20)
        mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        mallopt(_M_ARENA_MAX, 1)  # so that one thread can use what another has freed
