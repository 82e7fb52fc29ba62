"""Writes a document's blocks as plain text and as Markdown."""

import re
from collections.abc import Iterable

from netres.extract.documents.blocks import (
    UNREAD_FORMULA,
    Block,
    Code,
    Heading,
    ListItem,
    Notes,
    Page,
    Table,
)
from netres.html import marks
from netres.html.values import clean, one_line
from netres.html.writer import Written

_DEEPEST = 8
_SPACES = re.compile(r"[^\S\n]+")
_INVISIBLE = re.compile("[\xad\u200b\ufeff\ufffe\uffff]")
_FORMULA = re.compile(rf"(\$(?! )(?:\\.|[^$\\\n])+(?<! )\$|{re.escape(UNREAD_FORMULA)}(?![(:]))")
_STRUCK = re.compile(r"\\~\\~((?:(?!\\~\\~).)++)\\~\\~")  # once it has been escaped
# A space means nothing to TeX, and keeps a reader that knows no TeX from seeing a tag or a link.
_TAG_OR_LINK = re.compile(r"<(?=[A-Za-z][\w-]*[\s/>:@]|[/!?])|\](?=\()")
_WIDE_STOPS = ("、", "．", "）")  # each has its own space
_NUMBER = re.compile(r"[0-9]{1,9}[.)]")


def write(blocks: Iterable[Block]) -> Written:
    """The text has a line for each paragraph, item or row, and a tab between a table's cells."""
    texts: list[str] = []
    markdown: list[str] = []
    items: list[tuple[int, int]] = []  # the open list items: each one's depth and bullet's width
    for block in blocks:
        text, marked = _written(block)
        if not marked:
            continue
        gap = "\n" if items and isinstance(block, ListItem) else "\n\n"
        if isinstance(block, ListItem):
            label = one_line(block.label)
            # Markdown numbers only with digits. Any other label is the start of its item's words.
            bullet = f"{label} " if _NUMBER.fullmatch(label) else "- "
            text = f"{label}{'' if label.endswith(_WIDE_STOPS) else ' '}{text}".strip()
            marked = marked if bullet != "- " else _escaped(text)
            items = [item for item in items if item[0] < min(block.depth, _DEEPEST)]
            indent = " " * sum(width for _, width in items)
            marked = marks.item(indent + bullet, marked)
            items.append((min(block.depth, _DEEPEST), len(bullet)))
        else:
            items = []
        texts += [text] if text else []
        markdown += gap, marked
    return Written("\n".join(texts), "".join(markdown[1:]))


def _written(block: Block) -> Written:
    if isinstance(block, Page):
        return Written("", f"<!-- page {block.number} -->")
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Code):
        lines = clean(block.text)
        return Written(lines, lines and marks.fenced(lines))
    text = _tidy(block.text)
    if not text:
        is_labelled = isinstance(block, ListItem) and block.label.strip()
        return Written("", " " if is_labelled else "")
    if isinstance(block, Heading):
        text = one_line(text)
        return Written(text, marks.heading(min(max(block.level, 1), 6), _escaped(text, False)))
    if isinstance(block, Notes):
        return Written(text, marks.quotation(f"**Notes:** {_escaped(text)}"))
    return Written(text, _escaped(text))


def _table(table: Table) -> Written:
    cells = ([one_line(_tidy(cell)) for cell in row] for row in table.rows)
    if not (rows := [row for row in cells if any(row)]):
        return Written("", "")
    text = "\n".join("\t".join(row).rstrip() for row in rows)
    return Written(text, marks.table([[_escaped(cell, False) for cell in row] for row in rows]))


def _tidy(text: str) -> str:
    lines = clean(_INVISIBLE.sub("", _SPACES.sub(" ", text))).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _escaped(text: str, starts_line: bool = True) -> str:
    """Escapes all but the formulas and the marks of struck text, and keeps the line breaks."""
    lines = []
    for line in text.split("\n"):
        parts = _FORMULA.split(line)
        parts[1::2] = [_TAG_OR_LINK.sub(r"\g<0> ", formula) for formula in parts[1::2]]
        parts[::2] = [marks.escaped(w, starts_line and not n) for n, w in enumerate(parts[::2])]
        lines.append(_STRUCK.sub(r"~~\1~~", "".join(parts)))
    return "  \n".join(lines)
