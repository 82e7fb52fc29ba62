"""Joins the lines of a flow into paragraphs, list items and blocks of code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from netres.extract.documents.blocks import Block, Heading, Page, Table
from netres.extract.documents.listings import is_program, may_be_code
from netres.extract.documents.pdf.lines import UNSPACED, Line
from netres.extract.documents.pdf.order import Flow
from netres.extract.documents.pdf.tables import LEADER

_CHINESE_NUMBER = "[一二三四五六七八九十]{1,3}"
_BULLETS = "•◦▪▫■●○◆◇▶►▸‣⁃∙·➢➤❖✓★"
LABEL = re.compile(
    rf"(?P<bullet>[{_BULLETS}] ?|[-–∗*] )(?=\S)"
    r"|(?P<label>(?:\d{1,3}|[A-Za-z]|[ivx]{2,4})[.)](?= )|\d{1,3}[、．）]|\[\d{1,3}\](?= )"
    rf"|(?:\d{{1,3}}|[A-H])[.)、．）](?=[{UNSPACED}])|[A-H][、．）)]|[①-⑳]|{_CHINESE_NUMBER}[、．]"
    rf"|[(（](?:\d{{1,2}}|[A-Za-z]|[ivx]{{2,4}}|{_CHINESE_NUMBER})[)）]) ?(?=\S)"
)
CAPTION = re.compile(r"(?:table|chart|fig(?:ure|\.)|listing|.?[图表]) ?\d", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.!?:;。．！？：；][\"'”’)）]*$")
_FIRST_WORD = re.compile(rf"[{UNSPACED}]|[^ {UNSPACED}]*")
_IN_SENTENCE = re.compile(r"[-–(\[B-Z]")
FIELD = re.compile(r"(?:[\u4e00-\u9fff] ?){2,5}[:：]")  # 适用专业：
_CHINESE = re.compile(f"[{UNSPACED}]")
_WORDS = re.compile(r"(?:[^\W\d_]{2,},? ){3}|[\u3400-\u9fff]{2}")
_SHORTEST_WRAPPED = 10  # in ems
_MOST_BETWEEN = 80  # blocks between a paragraph's halves
_MOST_CARRIED_LINES = 15  # more lines stay on their own page, unless they begin in lower case


@dataclass(slots=True)
class Passage:
    """The lines of one block."""

    lines: list[Line]
    is_code: bool = False
    is_open: bool = False  # its last line is full, so that it may go on in the next column


class Setting:
    """How a document sets its prose: the leading of each size, and the right margins."""

    def __init__(self, flows: Iterable[Flow]) -> None:
        leadings: dict[int, Counter[float]] = defaultdict(Counter)
        ends: Counter[int] = Counter()
        mono = worded = every = 0
        self._programs: set[Line] = set()
        for flow in flows:
            self._programs.update(_programs(flow))
            mono += sum(line.mono for line in flow)
            worded += sum(bool(line.mono and _WORDS.search(line.text)) for line in flow)
            every += len(flow)
            for line, below in pairwise(flow):
                is_prose = not line.mono and line not in self._programs
                is_prose &= line.size - below.size < 0.5  # or else it is a heading
                if is_prose and _is_wide(line) and not SENTENCE_END.search(line.text[-4:]):
                    leadings[round(line.size)][round((below.y - line.y) / line.size, 1)] += 1
                    ends[round(line.x1 / 3)] += 1
        self._leadings = {
            size: min(one for one, count in counts.items() if 2 * count >= max(counts.values()))
            for size, counts in leadings.items()
        }
        least = max(3, ends.total() // 12)
        self._margins = [3 * end for end, count in ends.items() if count >= least]
        # A typescript is all in one fixed-width font, as a notebook may be, but has sentences.
        self._has_code = mono < 0.95 * every or 4 * worded < mono

    def is_code(self, line: Line) -> bool:
        is_set = line.mono and self._has_code and line.text[0] not in _BULLETS
        return is_set or line in self._programs

    def is_close(self, line: Line, below: Line) -> bool:
        leading = max(self._leadings.get(round(line.size), 1.5), 1.15)
        if _ends_mid_sentence(line, below) and line.x1 > (self.margin(line) or 0) - 2 * line.size:
            leading = max(leading, 2.1)
        return below.y - line.y < (1.1 * leading + 0.08) * max(line.size, below.size)

    def margin(self, line: Line) -> float | None:
        """The document's nearest right margin that the line does not overrun."""
        return min((x for x in self._margins if x > line.x1 - 2 * line.size), default=None)


def _programs(flow: Flow) -> Iterator[Line]:
    """Yields the lines that read as a program, whatever their font."""
    if sum(line.text[-1] in ";；{}" for line in flow) > 1:
        for is_candidate, group in groupby(flow, lambda line: may_be_code(line.text)):
            lines = list(group)
            if is_candidate and is_program("\n".join(line.text for line in lines)):
                yield from lines


def passages(flow: Flow, setting: Setting, page_width: float) -> Iterator[Passage]:
    current = Passage([flow[0]], setting.is_code(flow[0]))
    for index, line in enumerate(flow[1:], 1):
        last, is_code = current.lines[-1], setting.is_code(line)
        if current.is_code and is_code:
            goes_on = True
        else:
            near = [one for one in flow[max(0, index - 4) : index + 4] if _same_type(one, last)]
            goes_on = (
                _same_type(last, line)
                and setting.is_close(last, line)
                and not (current.is_code and len(current.lines) > 1)
                and (line.mono or not is_code)
                and _may_follow(current.lines, line)
                and _is_wrapped(last, line, near, setting, page_width)
            )
        if goes_on:
            current.lines.append(line)
            current.is_code &= is_code
        else:
            yield _ended(current, flow[max(0, index - 4) : index], setting)
            current = Passage([line], is_code)
    yield _ended(current, flow[-4:], setting)


def _ended(passage: Passage, near: Sequence[Line], setting: Setting) -> Passage:
    last = passage.lines[-1]
    margin = setting.margin(last)
    right = max(margin or 0, *(line.x1 for line in near))
    is_known = len(passage.lines) > 1 or margin is not None
    passage.is_open = is_known and _is_wide(last) and right - last.x1 < 3 * last.size
    return passage


def first_half(before: Sequence[Block | Passage], passage: Passage, is_top: bool) -> Passage | None:
    """Returns the paragraph that `passage` is the rest of. `is_top` says that it begins a flow.

    Between the halves may stand a page's start, small print, and a figure or table with a caption.
    """
    line = passage.lines[0]
    is_lower = line.text[0].islower()
    if not (is_top or is_lower) or CAPTION.match(line.text):
        return None
    pages, has_caption, needs_caption = 0, False, not is_top
    for item in reversed(before[-_MOST_BETWEEN:]):
        pages += isinstance(item, Page)
        if isinstance(item, Heading) or pages > 1:
            break
        if not isinstance(item, Passage):
            needs_caption |= isinstance(item, Table)
        elif CAPTION.match(item.lines[0].text) and not (is_lower and _is_prose(item)):
            has_caption = True
        elif item.lines[0].size < 0.93 * line.size and not item.is_code and not line.mono:
            pass  # a footnote, or a figure's label
        elif len(item.lines) == 1 and not _is_wide(item.lines[0]):
            needs_caption = True
        else:
            is_long = pages and len(passage.lines) > _MOST_CARRIED_LINES and not is_lower
            is_parted = needs_caption and not (has_caption and is_lower)
            return None if is_long or is_parted or not _runs_on(item, passage) else item
    return None


def _is_prose(passage: Passage) -> bool:
    """A sentence may begin as a caption does: "Figure 2 shows that"."""
    return bool(re.match(r"\S+ [\d.]+ [a-z]", passage.lines[0].text))


def _runs_on(passage: Passage, following: Passage) -> bool:
    last, (line, *rest) = passage.lines[-1], following.lines
    if not passage.is_open or passage.is_code or following.is_code or LEADER.search(last.text):
        return False
    if any("=" in one.text and not _WORDS.search(one.text) for one in (last, line)):
        return False  # a formula on a line of its own
    if last.text[-1] == "-" and not line.text[0].isalpha():
        return False
    is_indented = rest and line.x0 > rest[0].x0 + 0.5 * line.size
    is_new = is_indented or LABEL.match(line.text) or SENTENCE_END.search(last.text[-4:])
    is_prose = len(passage.lines) > 1 or not line.text[0].isupper()
    is_prose &= bool(rest or _is_wide(line) or SENTENCE_END.search(line.text[-4:]))
    return not is_new and is_prose and _same_type(last, line) and last.bold == line.bold


def _same_type(line: Line, other: Line) -> bool:
    # A fixed-width font is often set a little smaller than the prose around it.
    return abs(line.size - other.size) < (0.2 if line.mono != other.mono else 0.09) * line.size


def _ends_mid_sentence(line: Line, below: Line) -> bool:
    if SENTENCE_END.search(line.text[-4:]) or below.mono:
        return False
    is_chinese = len(line.pieces) == 1 and _CHINESE.search(line.text[-4:] + below.text[0])
    return below.text[0].islower() or bool(is_chinese and line.x1 - line.x0 > 18 * line.size)


def _is_wide(line: Line) -> bool:
    return line.x1 - line.x0 > _SHORTEST_WRAPPED * line.size


def _may_follow(lines: Sequence[Line], line: Line) -> bool:
    """An indent starts a paragraph, and a label an item."""
    last, em = lines[-1], line.size
    ends_sentence = SENTENCE_END.search(last.text[-4:])
    if CAPTION.match(line.text) and line.x0 > last.x0 + 3 * em:
        return False
    if LEADER.search(last.text) or (len(last.pieces) > 1 and last.pieces[-1].text.isdecimal()):
        return False
    # Two lines that part a term from its meaning at the same place are two entries.
    if len(last.pieces) == len(line.pieces) == 2 and abs(last.pieces[1].x0 - line.pieces[1].x0) < 1:
        return False
    if FIELD.match(line.text) and FIELD.match(lines[0].text):
        return False
    if label := LABEL.match(line.text):
        # A sentence may happen to wrap before "(b)", "C." or a dash.
        is_in_sentence = last.text[-1].islower() and abs(line.x0 - last.x0) < 0.3 * em
        if LABEL.match(lines[0].text) or not is_in_sentence or not _IN_SENTENCE.match(label[0]):
            return False
    if last.bold != line.bold and len(lines) == 1 and last.bold and not line.text[0].islower():
        return False
    if abs(line.x0 + line.x1 - last.x0 - last.x1) < em:  # centred, or justified
        return True
    if len(lines) == 1:
        return line.x0 < last.x0 + 0.5 * em or bool(LABEL.match(last.text)) or not ends_sentence
    return abs(line.x0 - last.x0) < 0.7 * em or (not ends_sentence and line.text[0].islower())


def _is_wrapped(
    last: Line, line: Line, near: Sequence[Line], setting: Setting, page_width: float
) -> bool:
    """Whether `last` ends where it does because the first word of `line` had no room in it."""
    em = last.size
    word = _FIRST_WORD.match(line.text)
    assert word
    needed = (line.x1 - line.x0) * (len(word[0]) + 1) / len(line.text) + 1.2 * em
    margin = setting.margin(last)
    # A line that could not be broken may overrun the margin.
    right = min(max(one.x1 for one in near), max(last.x1, margin or page_width))
    is_unfinished = not SENTENCE_END.search(last.text[-4:])
    goes_on = _ends_mid_sentence(last, line)
    if last.text[-1] == "-" and last.text[-2:-1].isalpha() and line.text[0].isalpha():
        return True
    if right - last.x1 > needed * (2.5 if goes_on and line.text[0].islower() else 1):
        return False
    if not _is_wide(last):
        return last.text.endswith("-") or (goes_on and last.x1 - last.x0 > 0.2 * page_width)
    # The longest of some short lines is not full: a margin shows in other lines that reach it.
    is_justified = sum(abs(one.x1 - last.x1) < 0.15 * em for one in near) > 2
    if is_justified or (margin and margin - last.x1 < needed):
        return is_unfinished or right - last.x1 < max(em, needed - 2 * em)
    spans_page = last.x1 + needed > page_width - max(min(one.x0 for one in near), 0.12 * page_width)
    return spans_page or (goes_on and (line.text[0].islower() or margin is None))
