"""Tells down.php?id=7 that takes a vote from one that sends a file.

A label such as 踩 needs none of this: `commands.py` refuses any guess that has one.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from turbohtml import Element

from netres.links.labels import label
from netres.links.suffixes import DOWNLOAD

__all__ = ["votes_among"]

_DOWN = re.compile(r"down(?=\.\w+\?)", re.IGNORECASE)
_THUMB = re.compile(r"👎|thumbs?\W?(?:o\W)?down|dislike|vote", re.IGNORECASE)


def votes_among(guesses: Mapping[str, Sequence[Element]], built: Collection[str]) -> Iterator[str]:
    """Yields each with a thumb on its control, or with up.php?id=7 beside it, and that twin too.

    `built` are the strings of the page's handlers.
    """
    downs = [href for href in guesses if _DOWN.search(href)]
    twins = {one.lower(): one for one in built} if downs else {}
    for href in downs:
        nodes, twin = guesses[href][:10], twins.get(_DOWN.sub("up", href).lower())
        has_thumb = any(_THUMB.search(node.html[:500]) for node in nodes)
        if (twin or has_thumb) and not any(DOWNLOAD.search(label(n).lower()) for n in nodes):
            yield from filter(None, (href, twin))
