"""What netres reads in a saved page or document."""

from dataclasses import asdict
from pathlib import Path

from netres.config import Config
from netres.errors import NetresError
from netres.extract.documents.children import read_capped
from netres.extract.documents.record import DocumentRecord, read_record
from netres.extract.processes import Processes, Unreadable
from netres.extract.qa.reader import Profiles
from netres.html.page import read_page
from netres.model.outcomes import DOCUMENT_TYPES
from netres.model.tasks import Json
from netres.model.urls import Url
from netres.store.filetypes import FileType, identify, is_whole, looks_like_page

_NOTHING: Json = {"pagetype": None, "title": "", "text": "", "links": [], "question": None}


def inspect(path: Path, url: Url, content_type: str, profiles: Profiles, config: Config) -> Json:
    """`pagetype` is None for a file that netres would not collect."""
    try:
        with path.open("rb") as file:
            head = file.read(2048)
            file.seek(0)
            filetype = None if looks_like_page(head, "") else identify(file, path.name)
            if filetype:
                found = _NOTHING | {"pagetype": filetype.pagetype, "flag": None}
                if filetype.pagetype in DOCUMENT_TYPES:
                    found |= _document(path, filetype, config)
                return found | ({} if is_whole(file, filetype) else {"flag": "broken"})
            body = file.read(config.max_page_bytes + 1)
    except OSError as error:
        raise NetresError(f"cannot read {path} ({error.strerror}): check its name") from None
    label = content_type or ("text/html" if path.suffix.lower() in (".html", ".htm") else "")
    if not looks_like_page(head, label):
        return _NOTHING
    if len(body) > config.max_page_bytes:
        raise NetresError(
            f"{path} is over {config.max_page_bytes:,} bytes: see NETRES_MAX_PAGE_BYTES"
        )
    page = read_page(body, url, content_type)
    reading = profiles.read(page)
    return {
        "pagetype": "quiz" if reading.question else "webpage",
        "title": reading.question.title if reading.question else page.title,
        "text": page.text,
        "links": [link.href for link in page.links],
        "question": reading.question.to_json() if reading.question else None,
        "encoding": page.encoding,
        "profile": reading.profile,
        "quiz_links": None if reading.links is None else [link.href for link in reading.links],
        "blocked": reading.blocked,
        "mismatch": reading.mismatch,
    }


def _document(path: Path, filetype: FileType, config: Config) -> Json:
    """The title and the text are the crawl's, as a page's are. The rest is extraction's."""
    crawled = read_capped(path, filetype)
    processes = Processes(read_record.__module__, config.extract_seconds, config.extract_memory_mb)
    try:
        record = processes.call(read_record, path.absolute(), filetype, path.name)
    except Unreadable as error:
        record = DocumentRecord(flag=error.problem)
    fields = {name: value for name, value in asdict(record).items() if name != "scans"}
    return fields | {"title": crawled.title, "text": crawled.text}
