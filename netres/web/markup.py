"""HTML below the level of a page: its visible text, and markup too deep to parse as it is."""

import re

from selectolax.lexbor import LexborHTMLParser

__all__ = ["tame", "visible_text"]

_BLOCKS = (
    "address article aside blockquote br button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol optgroup option p pre section select summary table td textarea th title tr ul"
)
_UNSEEN = ["script", "style", "template", "iframe", "noembed", "noframes"]


def visible_text(tree: LexborHTMLParser) -> str:
    copy = tree.clone()
    copy.strip_tags(_UNSEEN)
    for node in copy.css(_BLOCKS.replace(" ", ",")):
        node.insert_before(" ")
        node.insert_after(" ")
    return " ".join(copy.root.text().split()) if copy.root else ""


def tame(source: bytes) -> bytes:
    return source
