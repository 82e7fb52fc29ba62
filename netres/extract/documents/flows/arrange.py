"""Turns a flow's items into blocks. Most authors use no styles, so the look decides too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from netres.extract.documents.blocks import (
    UNREAD_FORMULA,
    Block,
    Code,
    Heading,
    ListItem,
    Notes,
    Page,
    Paragraph,
    Table,
)
from netres.extract.documents.flows.flow import Break, Grid, Item, Line, Picture, lines_of, words_of
from netres.extract.documents.listings import is_program, may_be_code

_LONGEST_HEADING = 120  # in bytes of UTF-8: 40 Chinese characters, or about 20 English words
_LONGEST_STATED_HEADING = 450
_LARGER, _MUCH_LARGER = 1.12, 1.3
_STAMP_LETTERS = 60  # the most that is typed on a scanned page: a header, a number, a stamp
_PAGE_LETTERS = 3000  # about as much as a typed page holds. Both count bytes of UTF-8
_CELL_LINES, _CELL_CHARACTERS = 6, 200  # a cell with more of both is a frame around a text
_HAN_NUMBER = "[一二三四五六七八九十]{1,3}"
_CHAPTER = re.compile(
    rf"第 ?(?:{_HAN_NUMBER}|\d+) ?(?:[章节讲篇]|部分|单元)|{_HAN_NUMBER} ?[、．.]"
)
_SECTION = re.compile(rf"[(（]{_HAN_NUMBER}[)）]|\d\d?(?:\.\d\d?)+ |(?:Chapter|Section|Part) \w")
_NO_HEADING = re.compile(
    rf"[。；;，,]$|\$|{re.escape(UNREAD_FORMULA)}|___|[:：].*[:：]|\S\s{{6}}.*\s{{6}}\S"
)


def arrange(items: Sequence[Item], has_pages: bool, are_slides: bool) -> list[Block]:
    """`has_pages` says that the breaks among the items are all the pages' breaks."""
    items = list(_unframed(items))
    lines = [line for line in lines_of(items) if line.text.strip()]
    looks = _Looks(lines, are_slides)
    if not has_pages:
        return looks.blocks(items)
    pages: list[list[Item]] = [] if are_slides else [[]]
    for item in items:
        if isinstance(item, Break) or not pages:
            pages.append([])
        pages[-1].append(item)
    return [
        block
        for number, page in enumerate(pages, 1)
        for block in (Page(number, scanned=_is_scan(page)), *looks.blocks(page))
    ]


def count_pages(items: Sequence[Item]) -> int:
    return 1 + sum(isinstance(item, Break) for item in _unframed(items))


def as_scanned_pages(items: Sequence[Item]) -> list[Item] | None:
    """In a file that is mostly large pictures, each is a page, and so is a text between them."""
    parts: list[list[Item]] = [[]]  # each but the first begins with a picture
    for item in _unframed(items):
        if isinstance(item, Picture):
            parts.append([])
        if not isinstance(item, Break):
            parts[-1].append(item)
    typed = [(part, size) for part in parts if (size := _letters(part)) > _STAMP_LETTERS]
    if 2 * sum(1 + size // _PAGE_LETTERS for _, size in typed) >= len(parts) - 1:
        return None
    paged = parts[0]
    for part in parts[1:]:
        follows_page = part is not parts[1] or _letters(paged) > _STAMP_LETTERS
        has_text_page = _letters(part) > _STAMP_LETTERS
        paged += [*[Break()] * follows_page, part[0], *[Break()] * has_text_page, *part[1:]]
    return paged


def _is_scan(page: Sequence[Item]) -> bool:
    return any(isinstance(item, Picture) for item in page) and _letters(page) <= _STAMP_LETTERS


def _letters(items: Sequence[Item]) -> int:
    return len(re.sub(r"[\W\d_]", "", words_of(items)).encode(errors="ignore"))


def _unframed(items: Sequence[Item]) -> Iterator[Item]:
    """Takes out of tables what no cell of Markdown can hold: long texts, tables and breaks."""
    for item in items:
        if not isinstance(item, Grid):
            yield item
            continue
        is_box = len(item.rows) == 1 and len(item.rows[0]) == 1
        for is_frame, group in groupby(item.rows, lambda row: any(map(_is_frame, row))):
            rows = list(group)
            if is_frame or is_box:
                yield from _unframed([one for row in rows for cell in row for one in cell])
                continue
            yield Grid(rows)
            for row in rows:
                yield from (one for cell in row for one in cell if isinstance(one, Picture))
                # Each cell of a row that runs over a page's end records that break.
                breaks = (sum(isinstance(one, Break) for one in cell) for cell in row)
                yield from [Break()] * max(breaks, default=0)


def _is_frame(cell: list[Item]) -> bool:
    if any(isinstance(item, Grid) for item in cell):
        return True
    return len(cell) > _CELL_LINES and len(words_of(cell)) > _CELL_CHARACTERS


def _listing(lines: Sequence[Line]) -> str:
    """Word turns a tab at a line's start into the paragraph's indent. It becomes spaces again."""
    rows = [
        (text.rstrip(), line.role.left + line.role.first)
        for line in lines
        for text in line.text.rstrip().split("\n")
    ]
    least = min((indent for text, indent in rows if text), default=0)
    space = (max(line.size for line in lines) or 12) / 2
    return "\n".join(
        text and " " * min(round((indent - least) / space), 80) + text for text, indent in rows
    )


class _Looks:
    """What is usual in one document, against which a heading or a listing stands out."""

    def __init__(self, lines: list[Line], are_slides: bool) -> None:
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        half = sizes.total() / 2
        self._size = max(sizes, key=sizes.__getitem__, default=0)
        self._is_bold = sum(len(line.text) for line in lines if line.bold) > half
        self._is_typed = sum(len(line.text) for line in lines if line.fixed_width) > 1.6 * half
        self._guesses = are_slides or sum(bool(line.role.level) for line in lines) < 3
        self._are_slides = are_slides
        kinds = {kind for line in lines if (kind := self._heading_kind(line))}
        ranked = enumerate(sorted(kinds, reverse=True), 1 + are_slides)  # under a slide's title
        self._levels = {kind: level for level, kind in ranked}

    def blocks(self, items: Sequence[Item]) -> list[Block]:
        blocks: list[Block] = []
        items = [item for item in items if not isinstance(item, Break | Picture)]
        for is_candidate, group in groupby(items, self._may_be_code):
            run = list(group)
            if is_candidate and self._is_listing(lines := list(lines_of(run))):
                blocks.append(Code(_listing(lines)))
            else:
                blocks += filter(None, map(self._block, run))
        return blocks

    def _block(self, item: Item) -> Block | None:
        if isinstance(item, Grid):
            return Table([[words_of(cell) for cell in row] for row in item.rows])
        if not isinstance(item, Line):
            return item if isinstance(item, Notes) else None
        words, role = words_of([item]), item.role
        if role.level and len(words.encode(errors="ignore")) <= _LONGEST_STATED_HEADING:
            return Heading(words, role.level, item.size) if words else None
        if kind := self._heading_kind(item):
            return Heading(words, self._levels[kind], item.size)
        if role.label is not None:
            return ListItem(item.text, role.label, role.depth, item.size)
        return Paragraph(item.text, item.size) if words else None

    def _heading_kind(self, line: Line) -> tuple[int, float] | None:
        """A short line heads a part if it is larger, or numbered as parts are. Returns its rank."""
        words = words_of([line])
        if not self._guesses or len(words.encode(errors="ignore")) > _LONGEST_HEADING:
            return None
        if self._are_slides and line.role.label is not None:
            return None
        if _NO_HEADING.search(words) or not re.search(r"[^\W\d_]\s*[^\W\d_]", words):
            return None
        least = (_LARGER if line.bold else _MUCH_LARGER) * self._size
        is_larger = line.size >= least > 0 and not self._are_slides
        is_bolder = line.bold and not self._is_bold
        if _CHAPTER.match(words):
            return (2 if words.startswith("第") else 1), 0
        if _SECTION.match(words) and (is_larger or is_bolder):
            return 0, -words.split()[0].count(".")
        return (3, line.size) if is_larger and not re.search("[:：=]", words) else None

    def _is_set_as_code(self, line: Line) -> bool:
        is_latin = len(line.text.encode(errors="ignore")) < 2 * len(line.text)
        return line.role.is_code or (line.fixed_width and is_latin and not self._is_typed)

    def _may_be_code(self, item: Item) -> bool:
        if not isinstance(item, Line) or item.role.level or item.role.label:
            return False
        return self._is_set_as_code(item) or may_be_code(item.text)

    def _is_listing(self, lines: list[Line]) -> bool:
        is_set = any(self._is_set_as_code(one) for one in lines if one.text.strip())
        return is_set or is_program("\n".join(line.text for line in lines))
