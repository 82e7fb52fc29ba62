"""Markdown's marks: each function takes what an element holds, and returns it marked."""

import re
from itertools import islice

from turbohtml import Element

from netres.html.values import absolute, one_line
from netres.model.url_secrets import without_secrets
from netres.model.urls import Url

FENCE = "```"
_BACKTICKS = re.compile("`+")
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bbrush: ?)([a-z][\w+#-]{0,19})", re.I)
# Sphinx, GitHub and Jekyll name the language on an element around the <pre>.
_OUTER_LANGUAGE = re.compile(r"\b(?:highlight(?:-source)?|language)-([a-z][\w+#]{0,19})", re.I)
_NO_LANGUAGE = ("auto", "none", "default", "nohighlight", "plaintext")
_ICON = re.compile(r"emoji|smil(?:ey|ie)|emoticon|avatar|\bicon", re.I)
# Lazy loaders keep a placeholder in src. `zoomfile` and `file` are Discuz!'s.
_SOURCES = ("zoomfile", "file", "data-src", "data-original", "src")
_UNSAFE_IN_TARGET = re.compile("[ ()`<>]")
_SPECIAL = re.compile(r"[\\`*_\[\]~<&](?:(?<=<)(?! )|(?<=&)(?=#?\w+;)|(?<![<&]))")
_OPENS_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:])")
_PUNCTUATION = " .,:;?，。：；！？、“”‘’（）《》【】「」"
_STARTS_BLOCK = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[#>+=|-])")


def escaped(words: str, starts_line: bool) -> str:
    """Keeps text that looks like Markdown or HTML from being read as such."""
    words = _SPECIAL.sub(_with_backslash, words)
    found = _STARTS_BLOCK.match(words) if starts_line and not words[:1].isalpha() else None
    return f"{found[0]}\\{words[found.end() :]}" if found else words


def _with_backslash(sign: re.Match[str]) -> str:
    return f"\\{sign[0]}"


def formula(tex: str, is_in_link: bool = False) -> str:
    """A reader of Markdown that knows no TeX must not find a tag, a link or code in it."""
    if is_in_link and tex.count("[") != tex.count("]"):
        tex = tex.replace("[", "\\lbrack ").replace("]", "\\rbrack ")
    return _OPENS_MARKUP.sub(r"\g<0> ", tex).replace("`", "‘")  # as TeX draws it


def struck(text: str) -> str:
    return text if "\n" in text else f"~~{text}~~"


def emphasis(sign: str, text: str) -> str:
    """Punctuation stays outside, since Markdown does not read **注意：**正文 as bold."""
    words = text.strip(_PUNCTUATION)
    return text.replace(words, f"{sign}{words}{sign}", 1) if words and "\n" not in text else text


def heading(level: int, text: str) -> str:
    if FENCE in text:
        return text
    line = re.sub(r"(?<!\S)(#+)$", r"\\\1", one_line(text))  # Markdown drops the end of "C #"
    return f"{'#' * level} {line}"


def quotation(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def item(bullet: str, text: str) -> str:
    if "\n" not in text:
        return bullet + text
    first, *rest = text.split("\n")
    return "\n".join([bullet + first, *(line and " " * len(bullet) + line for line in rest)])


def table(rows: list[list[str]]) -> str:
    """The first row is the head, since Markdown has no table without one."""
    width = max(map(len, rows))
    head = rows[0] + [""] * (width - len(rows[0]))
    lines = (
        " | ".join(one_line(cell).replace("|", "\\|") for cell in row)
        for row in (head, ["---"] * width, *rows[1:])
    )
    return "\n".join(f"| {line} |" for line in lines)


def code(text: str) -> str:
    if text.startswith(FENCE) and "\n" in text:  # it holds a <pre>
        return text
    if "\n" in text:
        return fenced(text.replace("\xa0", " "))
    ticks = "`" * (_longest_run(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def fenced(lines: str, language: str = "") -> str:
    fence = "`" * max(len(FENCE), _longest_run(lines) + 1)
    return f"{fence}{language}\n{lines}\n{fence}"


def code_language(pre: Element) -> str:
    own = " ".join(node.attr("class") or "" for node in (pre, *pre.select("code")[:1]))
    near = (node for node in (pre, *islice(pre.ancestors, 2)) if type(node) is Element)
    outer = " ".join(node.attr("class") or "" for node in near)
    found = _LANGUAGE.search(own) or _OUTER_LANGUAGE.search(outer)
    return found[1].lower() if found and found[1].lower() not in _NO_LANGUAGE else ""


def link(target: str, label: str, is_escaped: bool = False) -> str:
    label = without_secrets(label) if target else label  # it may spell the link out
    if is_escaped and target and label.replace("\\", "").rstrip("/") == target.rstrip("/"):
        return f"<{target}>"
    shows_itself = label.startswith("![") and label.endswith(f"]({target})")
    if not target or shows_itself or label.rstrip("/") == target.rstrip("/"):
        return label
    return f"{label}\n<{target}>" if "\n" in label else f"[{label}]({target})"


def picture(image: Element, base: Url | None) -> str:
    """Returns '' for a smiley or an icon, whose `alt` says all that there is to say."""
    source = next(filter(None, map(image.attr, _SOURCES)), "")
    target = link_target(source, base)
    if not target or _ICON.search(f"{image.attr('class')} {source}"):
        return ""
    return f"![{one_line(image.attr('alt') or '')}]({target})"


def link_target(href: str | None, base: Url | None) -> str:
    """Returns an absolute URL, or '' for a script and for a place in the same page."""
    if base is None or not (href := one_line(href or "")) or href.startswith("#"):
        return ""
    target = href if href.startswith(("ftp://", "mailto:")) else absolute(href, base)
    return _UNSAFE_IN_TARGET.sub(_percent_encoded, without_secrets(target or ""))


def _percent_encoded(sign: re.Match[str]) -> str:
    return f"%{ord(sign[0]):X}"


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)
