"""A user's pipeline that notes which process saw each item, and can kill one.

It makes an import's parts and its reading ahead small, so that a few files are shared.
"""

import asyncio
import os
import signal
import sys
from pathlib import Path

from netres.engine import feeder
from netres.sources import layout, reader


def witnessed(folder):
    """The URLs that each process saw."""
    return [file.read_text().split() for file in Path(folder).glob("*.seen")]


class Witness:
    def __init__(self):
        layout._PART_BYTES, reader._BATCH, feeder._MOST_HELD = 1500, 2, 4
        self.folder, self.count = Path(os.environ["WITNESS_FOLDER"]), 0

    async def process_item(self, item):
        self.folder.mkdir(exist_ok=True)
        with (self.folder / f"{os.getpid()}.seen").open("a") as file:
            print(item.url, file=file)
        # Several files have these URLs. To hold one here would stop the process that we wait for.
        may_wait = "/all" not in item.url and "forum.test" not in item.url
        while may_wait and len(witnessed(self.folder)) < 2:  # so that neither does it all alone
            await asyncio.sleep(0.02)
        self.count += 1
        if self.count >= 12 and (victim := os.getenv("WITNESS_KILLS")):
            if self.count == 12 and "--child" in sys.argv:
                os.kill(os.getppid() if victim == "parent" else os.getpid(), signal.SIGKILL)
            # This leaves work for after the kill.
            while may_wait and min(map(len, witnessed(self.folder))) < 12:
                await asyncio.sleep(0.02)
        return item
