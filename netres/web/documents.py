"""A document's title and text.

This runs native parsers on untrusted files, so a crawl calls it through netres.files.extractor.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from netres.web.filetypes import FileType
from netres.web.readers import TEXT_CHARACTERS, Locked, TooLarge
from netres.web.signatures import HEAD_BYTES, signature

_TITLE_CHARACTERS = 200
_UNWANTED = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# What programs and templates write when the author gave no title.
_NO_TITLE = re.compile(
    r"(?:untitled|unknown|none|no (?:slide )?title|title|default|normal|blank|document|doc|slides?"
    r"|(?:microsoft )?(?:powerpoint|word)[ -]?(?:presentation|document|präsentation|演示文稿|簡報)?"
    r"|presentation|présentation powerpoint|presentación de powerpoint|folie|diapositive"
    r"|untitled (?:document|presentation)|幻灯片|投影片|スライド|슬라이드"
    r"|演示文稿|文档|无标题|未命名|标题|(?:没有|无)幻灯片标题|)[\W\d_]*"
    r"|microsoft (?:word|powerpoint) - .*|[a-z]:\\.*"
    r"|.*\.(?:docx?|dotx?|pptx?|pdf|rtf|wps|dvi|tex|e?ps|txt|indd|qxd|cdr|fm|tmp|xlsx?)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    text: str  # the first TEXT_CHARACTERS characters
    flag: str | None = None  # why there is no text: locked, scanned, broken, timeout, too_large


def read_document(path: Path, filetype: FileType) -> Document:
    """Never raises: a file that cannot be read is flagged. Images and videos have no text."""
    if filetype.pagetype in ("image", "video"):
        return Document("", "")
    try:
        stated, text = _read(path, filetype)
    except Locked:
        return Document("", "", "locked")
    except (TooLarge, MemoryError):
        return Document("", "", "too_large")
    except ImportError:
        raise
    except Exception:  # each parser has its own errors, and lets built-in ones out as well
        return Document("", "", "broken")
    text = _clean(text[:TEXT_CHARACTERS])
    return Document(_title(_clean(stated[:1000]), text), text, None if text else "scanned")


def _read(path: Path, filetype: FileType) -> tuple[str, str]:
    with path.open("rb") as file:
        found = signature(file.read(HEAD_BYTES))
    if found == "pdf":
        from netres.web.readers.pdf import read_pdf

        return read_pdf(path)
    if found in ("ole", "zip"):
        from netres.web.readers.office import read_ole, read_ooxml

        return (read_ole if found == "ole" else read_ooxml)(path, filetype.suffix)
    if found == "rtf":
        from netres.web.readers.rtf import read_rtf

        return read_rtf(path)
    from netres.web.readers.markup import read_mhtml, read_wordml

    return {"wordml": read_wordml, "mhtml": read_mhtml}[found](path)


def _clean(text: str) -> str:
    lines = (line.strip() for line in _UNWANTED.sub("", text).splitlines())
    return "\n".join(line for line in lines if line)


def _title(stated: str, text: str) -> str:
    title = " ".join(stated.split())
    if "\ufffd" in title or _NO_TITLE.fullmatch(title):
        # A page number or a rule is not a title.
        lines = text[:10_000].split("\n")
        line = next((line for line in lines if re.search(r"[^\W\d_]", line)), lines[0])
        title = " ".join(line.split())
    return title[:_TITLE_CHARACTERS].rstrip()
