"""Takes a site's template out of one page: the lines that many of the site's pages share.

`netres.extract.work.templates` finds those lines, from the fingerprints that each page gives here.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import compress, groupby

from turbohtml import Text
from xxhash import xxh3_64_intdigest

from netres.extract.article.layout import Layout
from netres.extract.article.selection import Selection, is_simple_list

_MAX_LINES = 100  # from each end of the text
_LONG_BYTES = 100  # a shorter run amid a page's own text is a label, such as "Returns"
_COLONS = (":", "：")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "th")


@dataclass(slots=True)
class Line:
    """A paragraph, or a whole list or table, since one with holes would mislead."""

    blocks: list[int]
    fingerprint: int
    is_label: bool  # a heading, or words that lead up to the next line
    nodes: Sequence[Text] = ()  # if it is only a part of its block, which a <br> sets off


def fingerprint(text: str, is_headline: bool = False) -> int:
    """Returns 63 bits. The last 8 are the text's size in bytes, or 0 for a part of a headline."""
    data = text.encode("utf-8", "replace")
    size = 0 if is_headline else len(data)
    return xxh3_64_intdigest(data) >> 9 << 8 | (size if size < 255 else 255)


def size_of(fingerprint: int) -> int:
    return fingerprint & 255


def lines_of(layout: Layout, selection: Selection, headline: range) -> list[Line]:
    """Returns the lines of the main text. Code has the fingerprint 0, and is never template."""
    owner = list(range(len(layout.texts)))
    for at in sorted([*layout.boxes_of("ul", "ol"), *selection.tables], reverse=True):
        start = layout.starts[at]
        if at in selection.tables or (selection.kept[start] and is_simple_list(layout, at)):
            owner[start : layout.ends[at]] = [start] * (layout.ends[at] - start)
    lines: list[Line] = []
    texts, tags, boxes = layout.texts, layout.tags, layout.boxes
    # A page's only <h1> names the page or its site, and no section.
    labels = _HEADINGS if len(layout.boxes_of("h1")) > 1 else _HEADINGS[1:]
    kept = [at for at in compress(range(len(owner)), selection.kept) if at not in headline]
    for _, (*blocks,) in groupby(kept, owner.__getitem__):
        first = blocks[0]
        text, tag = texts[first], tags[boxes[first]]
        if tag == "pre":
            lines.append(Line(blocks, 0, False))
        elif len(blocks) > 1:
            text = "\n".join([texts[at] for at in blocks])
            lines.append(Line(blocks, fingerprint(text), text.endswith(_COLONS)))
        elif "\n" in text and tag not in _HEADINGS:
            lines += _parts(layout, first)
        else:
            lines.append(Line(blocks, fingerprint(text), tag in labels or text[-1] in _COLONS))
    # A label leaves only with the lines under it, so it is marked by a negative fingerprint.
    for line in lines[:-1]:
        if line.is_label:
            line.fingerprint -= 1 << 63
    return lines


def _parts(layout: Layout, at: int) -> Iterator[Line]:
    """Older pages have a whole text in one block, with a <br> after each paragraph."""
    nodes = iter(layout.nodes_of(at))
    for text in layout.texts[at].split("\n"):
        own, left = [], len(text.replace(" ", ""))
        while left > 0 and (node := next(nodes, None)) is not None:
            own.append(node)
            left -= sum(map(len, node.data.split()))
        yield Line([at], fingerprint(text), text.endswith(_COLONS), own)


def evidence(layout: Layout, selection: Selection, lines: list[Line]) -> Iterator[int]:
    """A template stands around a page's own text, so the middle of a long one is left out."""
    ends = lines if len(lines) <= 2 * _MAX_LINES else lines[:_MAX_LINES] + lines[-_MAX_LINES:]
    yield from [line.fingerprint for line in ends if line.fingerprint]
    yield from (fingerprint(layout.texts[at]) for at in selection.doubtful)


def without_template(
    layout: Layout, selection: Selection, lines: list[Line], template: Set[int]
) -> list[bool]:
    """Returns which blocks stay. The shared parts of a block that stays are blanked in the tree."""
    kept = selection.kept.copy()
    if all(line.fingerprint in template or line.is_label for line in lines):
        # Either a long notice has outweighed a short text, or this is the notice's own page.
        texts = {at: layout.texts[at] for at in selection.doubtful}
        own = {at for at, text in texts.items() if fingerprint(text) not in template}
        shared = {at for line in lines if line.fingerprint in template for at in line.blocks}
        if own and shared:
            for at in own | shared:
                kept[at] = at in own
        return kept
    for line in _shared_runs(lines, template):
        for node in line.nodes:
            node.data = " "
        for at in line.blocks:
            kept[at] = bool(line.nodes) and any(one.data.strip() for one in layout.nodes_of(at))
    return kept


def _shared_runs(lines: list[Line], template: Set[int]) -> Iterator[Line]:
    for is_shared, group in groupby(lines, lambda line: line.fingerprint in template):
        run = list(group) if is_shared else []
        while run and run[-1].is_label and run[-1] is not lines[-1]:
            run.pop()  # it introduces the page's own text
        is_long = sum(size_of(line.fingerprint) for line in run) >= _LONG_BYTES
        if run and (is_long or run[0] is lines[0] or run[-1] is lines[-1]):
            yield from run
