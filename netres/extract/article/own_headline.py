"""Takes out of a headline, and out of its heading, what many of a site's headlines share."""

from collections.abc import Iterator, Set

from turbohtml import Text

from netres.extract.article.declared import Declared
from netres.extract.article.headline import SEPARATOR, Headline, find_headline, is_shared
from netres.extract.article.layout import LINK, Layout
from netres.extract.article.selection import Selection, selection_of
from netres.extract.article.template import fingerprint

_AROUND_PARTS = " -–—·•»«>/~|｜_:"


def headline_evidence(layout: Layout, headline: Headline) -> Iterator[int]:
    """Yields the fingerprint of the headline, and then those of its ends and its heading's."""
    if text := headline.text:
        forms = dict.fromkeys((text, headline.shown))
        ends = dict.fromkeys(end for form in forms for end in _ends(layout, headline.blocks, form))
        yield from (fingerprint(one, is_headline=True) for one in (text, *ends))


def own_headline(
    layout: Layout,
    selection: Selection,
    declared: Declared,
    url: str,
    found: Headline,
    template: Set[int],
) -> tuple[Headline, Selection]:
    """A heading that is all the site's leaves the selection. A shared part is cut in the tree."""
    if found.text and is_shared(found.text, template):
        other = find_headline(layout, selection.start, declared, url, template)
        if not other.text:
            return found, selection
        kept = [one and at not in found.blocks for at, one in enumerate(selection.kept)]
        is_needed = other.blocks == found.blocks or not any(kept)
        return other, selection if is_needed else selection_of(layout, kept, selection.tables)

    def shared_ends(text: str) -> list[str]:
        return [end for end in _ends(layout, found.blocks, text) if is_shared(end, template)]

    text, shown = found.text or "", found.shown
    nodes = [node for at in found.blocks for node in layout.nodes_of(at)]
    for end in shared_ends(text):
        text = _without(text, end)
    for end in shared_ends(shown):
        rest = _without(shown, end)
        _cut(nodes, _size(shown) - _size(rest), from_end=shown.endswith(end))
        shown = rest
    return Headline(text or None, found.blocks, shown), selection


def _ends(layout: Layout, heading: range, text: str) -> list[str]:
    """Returns a text's first and last parts, which a separator or an element sets off."""
    parts = [part.strip() for part in SEPARATOR.split(text)]
    ends = [parts[0], parts[-1]] if len(parts) > 1 else []
    if blocks := [at for at in heading if layout.nodes_of(at)]:
        first = layout.nodes_of(blocks[0])[0].data.strip()
        last = layout.nodes_of(blocks[-1])[-1].data.strip()
        is_link = layout.marks_of(blocks[-1])[-1] & LINK and text.endswith(last) and text != last
        ends += [first] * text.startswith(f"{first} ")
        ends += [last] * bool(is_link or text.endswith(f" {last}"))
    return [end for end in dict.fromkeys(ends) if end]


def _without(text: str, end: str) -> str:
    """Takes off a first or last part with its separator, unless no word would be left."""
    if text.endswith(end):
        rest = text.removesuffix(end).rstrip(_AROUND_PARTS)
    else:
        rest = text.removeprefix(end).lstrip(_AROUND_PARTS) if text.startswith(end) else text
    return rest if any(map(str.isalpha, rest)) else text


def _cut(nodes: list[Text], size: int, from_end: bool) -> None:
    """Takes so many characters, spaces aside, off one end of a heading in the tree."""
    step = -1 if from_end else 1
    for node in nodes[::step]:
        data = node.data[::step]
        while size and (data := data.lstrip()):
            data, size = data[1:], size - 1
        node.data = data[::step] or " "


def _size(text: str) -> int:
    return sum(map(len, text.split()))
