"""How text spells what a page shows by other means than words: formulas, exponents and code.

Articles and posts both follow these rules, in text and in Markdown. No content key depends on them.
"""

import re
from collections.abc import Container, Mapping
from itertools import islice, takewhile

from turbohtml import Element, Node, Text

from netres.html.fonts import as_drawn, symbol_font_of
from netres.html.formulas import FORMULAS, spell_formula
from netres.html.grids import CELLS
from netres.html.repair import BLOCKS
from netres.html.unseen import MAY_BE_HIDDEN, is_gutter, is_hidden_in_a_line, line_numbers

__all__ = [
    "FORMULA",
    "HIDDEN",
    "SHIFTED",
    "code_text",
    "formula_span",
    "shift_signs",
    "spell_out",
    "spellings",
]

HIDDEN = frozenset({"script", "style", "template", "svg", "button", "noscript"})
_EDIT_LINKS = "span:is(.mw-editsection, .editsection)"
_IN_HEADING = "a:last-child:is(h1 *, h2 *, h3 *, h4 *), button:is(h1 *, h2 *, h3 *, h4 *)"
_CONTROL = re.compile(
    r"\W*(?:edit(?: (?:this(?: page)?|source))?|permalink|(?:copy|anchor)(?: link| \w+ path)?"
    r"|source|编辑|編輯|修改|复制链接)\W*",
    re.IGNORECASE,
)
_OVERLINED = "span:is(.overline, .accentbar, [style$=':overline'], [style*=' overline'])"
_IN_SYMBOL = "font[face=symbol i], span[style*=symbol i]"
_ORDINARY = re.compile(r"[A-Za-z]{3}|[A-Za-z]\d\d|[×÷µ©\u2e80-\u9fff]")
_MAY_NUMBER_LINES = "pre, td:first-child[class], td:first-child:has(pre)"
# One search finds them all, since each walk over a page takes a fifth of the time of parsing it.
_SPELLED = (
    f"{FORMULAS}, {MAY_BE_HIDDEN}, {_EDIT_LINKS}, {_MAY_NUMBER_LINES}, a[href^='#'], sup, sub, "
    f"{_IN_HEADING}, {_OVERLINED}, {_IN_SYMBOL}"
)
_ANCHOR_SIGNS = frozenset(("¶", "#", "§", "🔗", "\u200b", "\uf0c1"))
SHIFTED = {"sup": "^", "sub": "_"}  # the sign that raised or lowered text is written with
FORMULA = "netres-formula"  # the class of a formula that `spell_out` has written
_ORDINAL_OR_SIGN = re.compile(r"st|nd|rd|th|er|re|ème|tm|[^\w+−-]+|\[.*", re.IGNORECASE)
_FRACTION_SLASH = "\u2044"
_CHEMICAL_SYMBOL = re.compile(r"[A-Z][a-z]?\)?$")
# Raised text that is longer, or holds one of these, is small print or a tag that was never closed.
_MAX_SHIFTED_CHARS = 40
_NOT_IN_SHIFTED = ("p", "div", "br", "li", "pre", "math", "script")
_MAX_SHIFTED_NODES = 50
_CODE_LINES = BLOCKS.difference(CELLS)


def spellings(root: Node) -> tuple[dict[Node, str], list[Element]]:
    """Returns the nodes under `root` that do not read as their own text, with what they read as.

    It also returns the listings: tables that hold numbered lines of code, with no <pre>.
    """
    spelled: dict[Node, str] = {}
    tables: dict[Element | None, None] = {}
    # Inner ones come first, so that the exponent of an exponent ends up inside the brackets.
    for element in reversed(root.select(_SPELLED)):
        tag = element.tag
        if tag in ("a", "button") and _is_control(element):
            spelled[element] = ""
        elif tag == "a" and not element.attr("style") and "hidden" not in element.attrs:
            pass
        elif tag == "pre":
            spelled.update(dict.fromkeys(line_numbers(element), ""))
        elif tag == "td":
            if is_gutter(element):
                spelled.update(dict.fromkeys(element, ""))
                if element.matches(":nth-last-child(2)"):  # a row of data has more cells
                    tables[element.closest("table")] = None
        elif element.matches(FORMULAS):
            if (formula := spell_formula(element)) is not None:
                spelled[element] = formula
        elif is_hidden_in_a_line(element) or element.matches(_EDIT_LINKS):
            spelled[element] = ""
        elif tag in SHIFTED:
            _spell_shifted(element, spelled)
        elif font := symbol_font_of(element):
            spelled.update({one: _in_font(one.data, font) for one in element if type(one) is Text})
        elif _is_overlined(element):
            _spell_overlined(element, spelled)
    listings = [table for table in tables if table and not table.select_one("pre, table")]
    for node in (node for table in listings for node in table.descendants):
        if type(node) is Text and node not in spelled:
            is_between_tags = "\n" in node.data and not node.data.strip(" \t\n")
            spelled[node] = "" if is_between_tags else node.data.replace("\xa0", " ")
    return spelled, listings


def _is_control(element: Element) -> bool:
    """A heading may end with a link to itself, or with one that edits it."""
    if len(element) > 3 or len(words := element.text) > 40:
        return False
    if words in _ANCHOR_SIGNS:
        return (element.attr("href") or "").startswith("#")
    heading = element.closest("h1, h2, h3, h4") if _CONTROL.fullmatch(words) else None
    return heading is not None and heading.text.strip() != words.strip()


def spell_out(root: Node) -> None:
    """Writes the spellings into the tree, for code that reads its text nodes directly."""
    spelled, listings = spellings(root)
    for table in listings:
        table.tag = "pre"
    for node, text in spelled.items():
        if type(node) is Text:
            node.data = text
        elif text:
            node.replace_with(formula_span(text))
        else:
            node.extract()


def formula_span(text: str) -> Element:
    return Element("span", {"class": FORMULA}, [Text(text)])


def code_text(pre: Element, spelled: Mapping[Node, str], drop: Container[Node] = ()) -> str:
    """Returns the lines of a <pre>, which a highlighter may end with <br> or wrap in blocks."""
    parts: list[str] = []
    stack: list[Node | None] = [*list(pre)[::-1]]  # None ends a block
    while stack:
        node = stack.pop()
        if node is None:
            if parts and not parts[-1].endswith("\n"):
                parts.append("\n")
        elif node in drop:
            continue
        elif node in spelled:
            parts.append(spelled[node])
        elif type(node) is Text:
            parts.append(node.data)
        elif type(node) is Element and (tag := node.tag) not in HIDDEN:
            if tag == "br":
                parts.append("\n")
            elif tag in _CODE_LINES:
                if parts and parts[-1].rpartition("\n")[2].strip():
                    parts.append("\n")
                stack += None, *list(node)[::-1]
            else:
                stack += list(node)[::-1]
    return "".join(parts).lstrip("\n").rstrip()


def _spell_shifted(element: Element, spelled: dict[Node, str]) -> None:
    """Puts the signs of a <sup> or <sub> around its words, in its first and last text nodes."""
    nodes = list(islice(element.descendants, _MAX_SHIFTED_NODES))
    if len(nodes) == _MAX_SHIFTED_NODES or next(element.iter_elements(_NOT_IN_SHIFTED), None):
        return
    texts = {node: spelled.get(node, node.data) for node in nodes if type(node) is Text}
    inner = "".join(texts.values()).strip()
    if 0 < len(inner) <= _MAX_SHIFTED_CHARS:
        for node in takewhile(lambda one: not texts[one].strip() and "\n" in texts[one], texts):
            texts[node] = ""  # a line break of the markup
        spelled.update(_enclosed(texts, *_signs(element, inner)))


def _in_font(text: str, font: str) -> str:
    """An editor may leave the font on ordinary text, which today's browsers show as it is."""
    if _ORDINARY.search(text):
        return text
    return "\xa0".join(as_drawn(part, font) for part in text.split("\xa0"))


def _is_overlined(node: object) -> bool:
    """A label may have the class "overline" too. TeX4ht's holds letters in TeX's fonts."""
    if type(node) is not Element or not node.matches(_OVERLINED):
        return False
    return not node.has_class("overline") or node.select_one("[class^=cm], [class^=lm]") is not None


def _spell_overlined(element: Element, spelled: dict[Node, str]) -> None:
    """Writes A̅ and (A ∪ B)̅. One line may run over several elements."""
    sides = element.previous_siblings, element.next_siblings
    runs = (takewhile(_is_overlined, islice(side, _MAX_SHIFTED_NODES)) for side in sides)
    goes_back, goes_on = (any(one.text.strip() for one in run) for run in runs)
    texts = {one: spelled.get(one, one.data) for one in element.descendants if type(one) is Text}
    is_long = goes_back or goes_on or len(element.text.strip()) > 1
    closing = "" if goes_on else ")" * is_long + "\u0305"
    spelled.update(_enclosed(texts, "(" * (is_long and not goes_back), closing))


def _enclosed(texts: Mapping[Text, str], opening: str, closing: str) -> dict[Node, str]:
    """Puts the signs inside any spaces at the two ends."""
    changed: dict[Node, str] = dict(texts.items())
    if written := [node for node, text in texts.items() if text.strip()]:
        first, last = written[0], written[-1]
        words = changed[first].lstrip()
        changed[first] = changed[first].removesuffix(words) + opening + words
        words = changed[last].rstrip()
        changed[last] = words + closing + changed[last].removeprefix(words)
    return changed


def _signs(element: Element, inner: str) -> tuple[str, str]:
    """Raised text with a link is a footnote's mark, as in [3]."""
    before, after = _beside(element, "previous_sibling"), _beside(element, "next_sibling")
    after = " " if element.text[-1:].isspace() and after[:1] != _FRACTION_SLASH else after
    signs = shift_signs(before, inner, after, element.tag == "sup")
    is_link = element.select_one("a[href]") or element.closest('a[href^="#"]')
    return ("[", "]") if signs[0].startswith("^") and is_link else signs


def shift_signs(before: str, inner: str, after: str, is_raised: bool) -> tuple[str, str]:
    """Chooses among 2^10, x_i, e^(x+1), and no signs, as in H2O and 1st."""
    before, after = before[-3:], after[:1]
    is_attached = before[-1:].isalnum() or before.endswith((")", "]"))
    is_short = inner.isdecimal() or len(inner) == 1
    if not (is_attached or is_short) or _FRACTION_SLASH in (before[-1:], after):
        return "", ""
    if not is_raised:
        if inner.isdecimal() and _CHEMICAL_SYMBOL.search(before):
            return "", ""
    elif _ORDINAL_OR_SIGN.fullmatch(inner):
        return "", ""
    sign = SHIFTED["sup" if is_raised else "sub"]
    # Without its brackets, 2^(10)3 would read as 2^103.
    runs_on = after.isascii() and after.isalnum()
    return (sign, "") if is_short and not runs_on else (f"{sign}(", ")")


def _beside(element: Element, side: str) -> str:
    """Returns the text that touches one side of an element, in the same line.

    Word processors wrap each run of text: <span>2</span><span><sup>10</sup></span>.
    """
    for _ in range(4):
        if (sibling := getattr(element, side)) is not None:
            tag = getattr(sibling, "tag", "")
            is_apart = tag in BLOCKS or (tag in SHIFTED and side == "next_sibling")
            return "" if is_apart else str(sibling.text)
        parent = element.parent
        if type(parent) is not Element or parent.tag in BLOCKS or parent.tag in SHIFTED:
            break
        element = parent
    return ""
