"""A page as blocks of text (paragraphs, cells, headings) inside nested boxes (their elements)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborNode


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_INLINE = _tags(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q rb "
    "ruby s samp small span strike strong sub sup time tt u var math mi mn mo mrow msub msup "
    "mfrac msqrt mtext mstyle msubsup semantics"
)
_SKIPPED = _tags(
    "-comment annotation audio canvas datalist embed iframe input link meta noembed noframes "
    "picture rp rt script select source style svg template textarea title video wbr"
)
_ORDINAL_OR_SIGN = re.compile(r"st|nd|rd|th|er|re|ème|tm|\W+|[\[(].*", re.IGNORECASE)
# Deeper elements still part their text into blocks, but share their ancestor's box.
_MAX_DEPTH = 100


class Box(NamedTuple):
    """A block-level element. Boxes are numbered in document order; 0 is the body."""

    parent: int
    depth: int
    tag: str
    attributes: dict[str, str | None]
    start: int  # its first block


class Span(NamedTuple):
    """An inline element, around `parts[start:end]` of its block."""

    start: int
    end: int
    tag: str
    attributes: dict[str, str | None]


class Block(NamedTuple):
    box: int
    text: str
    parts: list[str]
    spans: list[Span]
    is_code: bool


@dataclass(frozen=True, slots=True)
class Layout:
    boxes: list[Box]
    blocks: list[Block]
    ends: list[int]  # for each box, the block after its last
    images: list[int]  # for each, the block that it is in or before


# In `parts`, a <br>. The parser lets no NUL through, so it cannot be taken for text.
BREAK = "\0"


def read_layout(body: LexborNode) -> Layout:
    return _Reader().read(body)


def tidy(text: str) -> str:
    """Single spaces, and a line for each BREAK."""
    if BREAK not in text:
        return " ".join(text.split())
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split(BREAK))))


class _Reader:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._parts: list[str] = []
        self._spans: list[Span] = []
        # The inline elements that are open: where each began, its tag and its attributes.
        self._open: list[tuple[int, str, dict[str, str | None]]] = []
        self._code_depth = 0

    def read(self, body: LexborNode) -> Layout:
        boxes = [Box(0, 0, "body", body.attributes, 0)]
        ends = [0]
        images: list[int] = []
        blocks, parts, box = self._blocks, self._parts, 0
        # For each open element: its siblings still to come, its tag, and the box around it.
        stack: list[tuple[Iterator[LexborNode], str, int]] = []
        children = body.iter(include_text=True)
        while True:
            for node in children:
                tag = node.tag or "-comment"
                if tag == "-text":
                    if parts or self._code_depth or not node.is_empty_text_node:
                        parts.append(node.text_content or "")
                elif tag in _SKIPPED:
                    continue
                elif tag == "br":
                    self._break_line(box)
                elif tag == "img":
                    images.append(len(blocks))
                else:
                    stack.append((children, tag, box))
                    children = node.iter(include_text=True)
                    if tag in _INLINE:
                        self._open.append((len(parts), tag, node.attributes))
                    elif self._code_depth:
                        self._code_depth += 1
                    else:
                        self._end_block(box)
                        self._code_depth = tag == "pre"
                        if (depth := boxes[box].depth) < _MAX_DEPTH:
                            boxes.append(Box(box, depth + 1, tag, node.attributes, len(blocks)))
                            box = len(ends)
                            ends.append(0)
                    break
            else:
                if not stack:
                    self._end_block(box)
                    ends[0] = len(blocks)
                    return Layout(boxes, blocks, ends, images)
                children, tag, outer = stack.pop()
                if tag in _INLINE:
                    self._end_span()
                elif self._code_depth > 1:  # highlighters give each line of code a <div>
                    self._code_depth -= 1
                    if parts and not parts[-1].endswith(("\n", BREAK)):
                        parts.append(BREAK)
                else:
                    self._end_block(box)
                    ends[box] = len(blocks)
                    self._code_depth, box = 0, outer

    def _break_line(self, box: int) -> None:
        """Two <br> in a row end a paragraph."""
        parts = self._parts
        if parts and not self._code_depth:
            last = parts[-2] if len(parts) > 1 and parts[-1].isspace() else parts[-1]
            if last == BREAK:
                self._end_block(box)
                return
        parts.append(BREAK)

    def _end_span(self) -> None:
        start, tag, attributes = self._open.pop()
        parts = self._parts
        if start == len(parts):
            return
        if start and tag in ("sup", "sub") and len(parts) - start < 20:
            is_note = bool(self._spans) and self._spans[-1][:3] == (start, len(parts), "a")
            parts[start] = _shifted(tag, parts[start - 1], "".join(parts[start:]), is_note)
            parts[start + 1 :] = [""] * (len(parts) - start - 1)
        self._spans.append(Span(start, len(parts), tag, attributes))

    def _end_block(self, box: int) -> None:
        parts = self._parts
        if not parts:
            return
        text = "".join(parts)
        text = text.replace(BREAK, "\n").strip("\n").rstrip() if self._code_depth else tidy(text)
        if text:
            around = [Span(start, len(parts), t, a) for start, t, a in self._open[-8:]]
            spans = self._spans + around[::-1]
            self._blocks.append(Block(box, text, parts[:], spans, bool(self._code_depth)))
        parts.clear()
        self._spans.clear()
        # Inline elements that are still open go on in the next block, from its start.
        for at in range(len(self._open) - 1, -1, -1):
            start, tag, attributes = self._open[at]
            if not start:
                break
            self._open[at] = (0, tag, attributes)


def _shifted(tag: str, before: str, text: str, is_note: bool) -> str:
    """Raised or lowered text, marked where it would run into what stands before it: 2^10, x_i."""
    last, inner = before[-1:], text.strip()
    if not inner or not (last.isalnum() or last in (")", "]")):
        return text
    if tag == "sub":
        if last.isalpha() and inner[0].isdigit():  # H2O
            return text
    elif _ORDINAL_OR_SIGN.fullmatch(inner) and not inner.startswith("("):
        return text
    elif is_note:
        return f"[{inner}]"
    is_one_term = inner.lstrip("-−+").isalnum() or inner.startswith("(")
    marked = ("^" if tag == "sup" else "_") + (inner if is_one_term else f"({inner})")
    return marked + text[len(text.rstrip()) :]
