"""A document's plain text and title, as a crawl needs them. `record` has what extraction adds.

This runs native parsers on untrusted files, so a crawl calls it through `children`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from netres.extract.documents import TEXT_CHARACTERS, Locked, Reading, TooLarge
from netres.extract.documents.blocks import Page
from netres.store.filetypes import FileType
from netres.store.signatures import HEAD_BYTES, signature

# The flags of a reading that failed, which another try, or one with higher limits, may cure.
UNREAD = ("timeout", "broken", "too_large")
UNREADABLE = ("broken", "locked", "empty")  # flags of a file that no reader could use
# With these, the words that a document shows are not known.
UNKNOWN_WORDS = (*UNREAD, "locked", "scanned", "garbled")

_TITLE_CHARACTERS = 200
_SHORT_TEXT = 3000  # an office file with more is no scan
_TELLING_BYTES = 500  # of UTF-8: about 100 English words, or 170 Chinese characters
_NO_LETTER = re.compile(r"[\W\d_]+")
_UNWANTED = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# Word's field for a linked picture, and the stamp that a scanning app prints on each page.
NOT_CONTENT = re.compile(
    r'INCLUDEPICTURE +(?:\\d +)?"[^"\n]*"(?: +(?:\\\*|\\d|MERGEFORMAT(?:INET)?))*'
    r"|^ *(?:Scanned (?:by|with) CamScanner|由? ?扫描全能王 ?(?:扫描)?创建)\s*$",
    re.MULTILINE,
)
# What programs and templates write when the author gave no title.
NO_TITLE = re.compile(
    r"(?:untitled|unknown|none|no (?:slide )?title|title|default|normal|blank|document|doc|slides?"
    r"|(?:microsoft )?(?:powerpoint|word|wps)[ -]?"
    r"(?:presentation|document|präsentation|演示文稿|演示|文字|文档|簡報|プレゼンテーション)?"
    r"|presentation|présentation powerpoint|presentación de powerpoint|folie|diapositive"
    r"|untitled (?:document|presentation)|幻灯片|投影片|スライド|슬라이드"
    r"|(?:powerpoint|ppt) ?(?:template|模板)|(?:空白|新建.{0,30})?(?:演示文稿|文档)"
    r"|无标题(?:文档)?|未命名|标题|(?:没有|无)幻灯片标题|)[\W\d_]*"
    r"|microsoft (?:word|powerpoint) - .*|[a-z]:\\.*|<[0-9a-f]{16,}>?"
    r"|.*\.(?:docx?|dotx?|pptx?|pdf|rtf|wps|dps|od[tp]|dvi|tex|e?ps|txt|indd|qxd|cdr|fm|tmp|xlsx?)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Document:
    title: str  # the file's own, or else its first line
    text: str  # the first TEXT_CHARACTERS characters. Content keys are made of it
    # Why all or most of the text is missing: one of UNKNOWN_WORDS, or "empty".
    flag: str | None = None
    legible: str | None = None  # the text without what is garbled, if anything is


def read_document(path: Path, filetype: FileType) -> Document:
    """Never raises: a file that cannot be read is flagged. Images and videos have no text."""
    if filetype.pagetype in ("image", "video"):
        return Document("", "")
    try:
        found = read_plain(path, filetype)
    except ImportError:
        raise
    except Exception as error:
        return Document("", "", failure(error))
    text, pages = content_text(found.text), found.judged
    if found.has_pictures and 0 < len(text) < _SHORT_TEXT:
        from netres.extract.documents.structure import read_content

        blocks = read_content(path, filetype, text, found.pages).blocks
        pages = tuple(block for block in blocks if isinstance(block, Page))
    legible = None if found.legible is None else content_text(found.legible)
    flag = flag_of(pages, bool(text)) if text or not found.has_pictures else "scanned"
    return Document(title_of(found, text if legible is None else legible), text, flag, legible)


def failure(error: Exception) -> str:
    """The flag for a reader's error. Each parser has its own, and lets built-in ones out too."""
    if isinstance(error, TooLarge | MemoryError):
        return "too_large"
    return "locked" if isinstance(error, Locked) else "broken"


def flag_of(pages: Sequence[Page], has_text: bool) -> str | None:
    """A file is scanned or garbled if most of its pages are, or if those are all that it has."""
    scanned, garbled = sum(page.scanned for page in pages), sum(page.garbled for page in pages)
    if 2 * (scanned + garbled) > (len(pages) if has_text else 0):
        return "garbled" if garbled > scanned else "scanned"
    return None if has_text else "empty"


def content_text(text: str) -> str:
    return clean_text(NOT_CONTENT.sub("", text[:TEXT_CHARACTERS]))


def is_telling(text: str) -> bool:
    """Whether a document's text is long enough to stand for the document.

    Different scans may share all their text: one typed header, perhaps with a page number. So a
    line counts once, and only by its letters.
    """
    lines, size = set(), 0
    for line in text.split("\n"):
        if (letters := _NO_LETTER.sub("", line)) not in lines:
            lines.add(letters)
            size += len(letters.encode(errors="ignore"))
            if size >= _TELLING_BYTES:
                return True
    return False


def read_plain(path: Path, filetype: FileType) -> Reading:
    with path.open("rb") as file:
        found = signature(file.read(HEAD_BYTES))
    if found == "pdf":
        from netres.extract.documents.pdf.file import read_pdf

        return read_pdf(path)
    if filetype.suffix in ("odt", "odp"):
        from netres.extract.documents.opendocument import read_opendocument

        return read_opendocument(path)
    if found in ("ole", "zip"):
        from netres.extract.documents.office import read_ole, read_ooxml

        return (read_ole if found == "ole" else read_ooxml)(path, filetype.suffix)
    if found == "rtf":
        from netres.extract.documents.rtf import read_rtf

        return read_rtf(path)
    from netres.extract.documents.markup import read_html, read_mhtml, read_wordml

    return {"wordml": read_wordml, "mhtml": read_mhtml, "html": read_html}[found](path)


def clean_text(text: str) -> str:
    lines = (line.strip() for line in _UNWANTED.sub("", text).splitlines())
    return "\n".join(line for line in lines if line)


def stated_value(value: str, default: re.Pattern[str]) -> str:
    """The value on one line, or '' if it is garbled or a program's default."""
    value = " ".join(clean_text(value[:1000]).split())
    unknown = "\ufffd" in value or default.fullmatch(value)
    return "" if unknown else value[:_TITLE_CHARACTERS].rstrip()


def title_of(stated: Reading, text: str) -> str:
    if title := stated_value(stated.title, NO_TITLE):
        return title
    # A page number or a rule is not a title.
    lines = text[:10_000].split("\n")
    line = next((line for line in lines if re.search(r"[^\W\d_]", line)), lines[0])
    return " ".join(line.split())[:_TITLE_CHARACTERS].rstrip()
