"""From any string to a tree, in bounded time and memory."""

import re

from selectolax.lexbor import LexborHTMLParser

from netres.web.markup import tame

# XHTML closes these with "/>". An HTML parser leaves them open, and they swallow what follows.
_SELF_CLOSED = re.compile(
    rb"<(a|audio|button|canvas|iframe|noscript|object|pre|script|select|style|sub|sup|textarea"
    rb"""|title|video)((?:\s[^<>]{0,1000}["'\s])?\s?)/>"""
)


def parse(html: str) -> LexborHTMLParser:
    source = html.removeprefix("\ufeff").encode(errors="replace")
    return LexborHTMLParser(tame(_SELF_CLOSED.sub(_close, source)))


def _close(tag: re.Match[bytes]) -> bytes:
    if tag[1] == b"a" and b"href" in tag[2]:  # <a href="x"/>text</a> is a slip, not XHTML
        return tag[0]
    return b"<%b%b></%b>" % (tag[1], tag[2], tag[1])
