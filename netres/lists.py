"""Seeds and keywords as people give them: typed in an argument, or saved by Notepad or Excel."""

import os
import re
from collections.abc import Iterator
from functools import partial
from ipaddress import ip_address
from itertools import accumulate, zip_longest
from math import isclose
from pathlib import Path

from netres.config import Config
from netres.errors import NetresError
from netres.messages import say
from netres.model.item_ids import told_apart
from netres.model.urls import Url, parse, parse_stored
from netres.tables import SheetRow, read_rows
from netres.terminal import without_password

MAX_SEEDS = Config().max_seeds

_FILE_SUFFIX = re.compile(r"\.(?:txt|csv|tsv|lst|list|dat|json|xlsx?|seeds|urls)\Z", re.IGNORECASE)
_PATH_START = re.compile(r"(?:\.{1,2}|~)[/\\]|/[^/]|[A-Za-z]:[/\\]")
_QUOTES = "\"'“”‘’"

_HTTP = re.compile(r"https?:", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:[/?#]|\Z))", re.IGNORECASE)
_HOST = r"(?:localhost|\[[0-9a-f:.]+\]|(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?|(?:\d+\.){3}\d+)"
_BARE_URL = re.compile(rf"(?:{_HOST}(?::\d+)?|[^\W\d][\w-]*:\d+)(?=[/?#]|\Z)", re.IGNORECASE)
# After a comma these end a URL's path (/a,b.html) far more often than they name a host.
_PAGE_NAME = re.compile(
    r"[^/]*\.(?:[sx]?html?|php|aspx?|jsp|do|action|cgi|pdf|docx?|pptx?|txt|xml|json|js|css"
    r"|jpe?g|png|gif|zip)(?:[/?#]|\Z)",
    re.IGNORECASE,
)
_URL_SEPARATOR = re.compile(r"([,;，；、]+)")
_MAY_SPLIT = re.compile(r"[\s,;]")
_WORD_SEPARATOR = re.compile(r"[,;，；、\t\r\n]")
_NUMBER = re.compile(r"-?\d[\d.,]*%?")
_TOTAL = ("total", "合计", "总计", "合計", "總計")
_WORD_HEADER = re.compile(
    r"(?:(?:key|search|exclude|excluded)[ _-]?)?(?:words?|terms?)|[关關][键鍵][词詞字]|排除[词詞]",
    re.IGNORECASE,
)
_URL_HEADER = re.compile(
    r"(?:(?:seed|start|my|page|site)[ _-]?)?(?:urls?|links?)|seeds?|网址|網址|链接|連結",
    re.IGNORECASE,
)
# A spreadsheet may have a title and a note above its header row.
_TITLE_ROWS = 5
_URL_HEAD = 2000  # so much of a URL shows whether it has a path and a query


def read_seeds(value: str) -> list[Url]:
    """The URLs in `value`, or in the file that it names: distinct, in order."""
    seeds: dict[bytes, Url] = {}
    for url in told_apart(list(iter_seeds(value))):
        seeds.setdefault(url.key, url)
    return list(seeds.values())


def iter_seeds(value: str, limit: int = MAX_SEEDS) -> Iterator[Url]:
    """As `read_seeds`, but one at a time and with repeats, so in memory that does not grow."""
    path = named_file(value, "seeds")
    urls = iter_url_file(path) if path else (_url(text, "seeds") for text in _split_urls(value))
    too_many = NetresError(
        f"{path or 'seeds'} has over {limit:,} seeds: "
        "split them among crawls, or raise NETRES_MAX_SEEDS"
    )
    # Counting lines takes a second where parsing them takes minutes. Headers and comments are
    # lines too, so only a file far over the limit is refused this way.
    if path and path.is_file() and os.access(path, os.R_OK) and _has_lines(path, limit + 1000):
        raise too_many
    count = 0
    for count, url in enumerate(urls, 1):
        if count > limit:
            raise too_many
        yield url
    if path and not count:
        raise NetresError(f"{path} holds no URL: put one on each line")


def read_url(text: str, where: str = "URL") -> Url:
    """One URL as a person types it."""
    return _url(text.strip(), where)


def read_item_url(text: str, where: str = "URL") -> Url:
    """Reads the URL of what may have been collected, so an imported file's will do too."""
    text = text.strip()
    return (parse_stored(text) if text.startswith("file:") else None) or read_url(text, where)


def read_words(value: str) -> list[str]:
    """The words and phrases in `value`, or in the file that it names: distinct, in order."""
    path = named_file(value, "words")
    cells = _word_cells(list(read_rows(path, _WORD_HEADER))) if path else [value]
    parts = (part for cell in cells for part in _WORD_SEPARATOR.split(cell))
    words = list(dict.fromkeys(filter(None, (" ".join(_unquote(p).split()) for p in parts))))
    if path and not words:
        raise NetresError(f"{path} holds no word: put one on each line")
    return words


def iter_url_file(path: Path) -> Iterator[Url]:
    """Each URL of a file, as it is read. Columns that hold no URL are passed over."""
    above: list[SheetRow] = []  # rows before the first URL: a header, or mistakes
    column: int | None = None
    started = False
    for row in read_rows(path, _URL_HEADER, _commas_are_its_own):
        where = f"{path}, line {row.line}"
        if _is_total(row):
            continue
        texts = _urls_of(row, column)
        if not texts and not started and len(above) < _TITLE_ROWS:
            above.append(row)
            column = _column(row, _URL_HEADER)
            if column is not None:
                above.clear()
                started = True
            continue
        # With no header that names the column, only one row is taken for a header.
        if not started and len(above) > 1:
            break
        started = True
        above.clear()
        if not texts:
            if column is not None and not "".join(row.cells[column : column + 1]):
                continue
            raise _not_a_url(row.cells[column or 0] or " ".join(row.cells), where)
        for text in texts:
            yield _url(text, where)
    if above:
        raise _not_a_url(" ".join(above[-1].cells), f"{path}, line {above[-1].line}")


def named_file(value: str, what: str, folder: Path = Path()) -> Path | None:
    """Returns the file that a value names, if it is no list of seeds or words itself."""
    value = _unquote(value)
    if not value or _HTTP.match(value):
        return None
    path = folder / os.path.expanduser(value)  # noqa: PTH111  # Path.expanduser raises on "~word"
    # Unlike Path's, these answer False for a name too long to be a file's.
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112
        return path
    if _WORD_SEPARATOR.search(value):
        return None
    on_a_site = what == "seeds" and "/" in value and _BARE_URL.match(value)
    if _PATH_START.match(value) or (_FILE_SUFFIX.search(value) and not on_a_site):
        raise NetresError(
            f"there is no file {value!r} (looked from {folder.absolute()}): correct its path, or "
            f"give the {what} themselves, each followed by a comma"
        )
    return None


def _has_lines(path: Path, least: int) -> bool:
    with path.open("rb") as file:
        blocks = iter(partial(file.read, 1 << 20), b"")
        return any(n >= least for n in accumulate(block.count(b"\n") for block in blocks))


def _unquote(text: str) -> str:
    text = text.strip()
    quoted = len(text) > 1 and text[0] in _QUOTES + "<" and text[-1] in _QUOTES + ">"
    return text[1:-1].strip() if quoted and (text[0] == "<") == (text[-1] == ">") else text


def _column(row: SheetRow, header: re.Pattern[str]) -> int | None:
    return next((i for i, cell in enumerate(row.cells) if header.fullmatch(cell)), None)


def _is_total(row: SheetRow) -> bool:
    """Whether it looks like the row of sums under a spreadsheet's table."""
    label, *rest = row.cells
    return bool(rest) and label.lower() in _TOTAL and not any(map(str.isalpha, "".join(rest)))


def _word_cells(rows: list[SheetRow]) -> list[str]:
    """Under a header, its column. With none, every cell."""
    # "total" is a keyword too, unless it is last and its figures are the sums of their columns.
    if len(rows) > 2 and _is_total(rows[-1]):
        figures = zip_longest(*(map(_figure, row.cells) for row in rows[::-1]), fillvalue=0.0)
        if all(not total or isclose(total, sum(rest), rel_tol=0.01) for total, *rest in figures):
            rows = rows[:-1]
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        column = _column(row, _WORD_HEADER)
        if column is None:
            continue
        # "word" and "term" are likelier keywords than headers, as is any in the midst of a list.
        plain = row.cells[column].lower() in ("word", "term")
        if plain or (index and len(row.cells) == 1 and row.line == rows[index - 1].line + 1):
            continue
        return [cell for below in rows[index + 1 :] for cell in below.cells[column : column + 1]]
    # Words beside columns of numbers (weights, ids) are a table, whatever its header says.
    if len(rows) > 1 and len({len(row.cells) for row in rows}) == 1:
        columns = list(zip(*(row.cells for row in rows), strict=True))
        numbers = [column for column in columns if all(map(_NUMBER.fullmatch, column[1:]))]
        if len(numbers) == len(columns) - 1 > 0:
            has_header = not _NUMBER.fullmatch(numbers[0][0])
            if len(rows) > 2 or not has_header:
                return list(next(c for c in columns if c not in numbers)[has_header:])
    return [cell for row in rows for cell in row.cells]


def _figure(cell: str) -> float:
    found = re.match(r"-?\d+(?:\.\d+)?", re.sub(r",(?=\d{3})", "", cell).replace(",", "."))
    return float(found[0]) if found else 0.0


def _looks_like_url(text: str) -> bool:
    return bool(
        _HTTP.match(text) or "://" in text or (_BARE_URL.match(text) and not _PAGE_NAME.match(text))
    )


def _commas_are_its_own(line: str, regular: bool) -> bool:
    """Tells /map/39.9,116.4 and /thread,12.html from the columns of "/notes,Lecture notes,3"."""
    if not (_HTTP.match(line) or _BARE_URL.match(line)):
        return False
    first, *rest = re.split("[,;|]", line)
    tail = rest[-1].strip()
    complete = "?" not in first and "=" not in tail and _PAGE_NAME.match(first.rpartition("/")[2])
    if not tail or complete:
        return False
    url_like = re.search(r"[/=&%]|\.\w", tail) or (first[-1].isdigit() and tail[0].isdigit())
    return bool(url_like) or not (regular or " " in tail or not tail.isascii())


def _urls_of(row: SheetRow, column: int | None) -> list[str]:
    cells = [_unquote(cell) for cell in (row.cells if column is None else row.cells[column:][:1])]
    # Beside a full URL, "Node.js" is a note and not a host.
    cells = [cell for cell in cells if "://" in cell] or [c for c in cells if _looks_like_url(c)][
        :1
    ]
    return [text for cell in cells for text in _urls_in_cell(cell)]


def _urls_in_cell(cell: str) -> list[str]:
    if cell.isascii() and not _MAY_SPLIT.search(cell):
        return [cell]
    texts = _split_urls(re.split(r"\s#", cell)[0])
    urls = [text for text in texts if _looks_like_url(text)]
    # "/Lecture 1.pdf" is one URL with a space in it; "/notes the notes" is a URL and a remark.
    if len(urls) == 1 < len(texts) and urls[0] == texts[0] and _PAGE_NAME.match(texts[-1]):
        return [cell]
    return urls


def _split_urls(value: str) -> list[str]:
    """Split at spaces, and at a comma if another URL follows it: /map/39.9,116.4 stays whole."""
    texts: list[str] = []
    for word in value.split():
        first, *rest = _URL_SEPARATOR.split(word)
        texts.append(first)
        for separator, part in zip(rest[::2], rest[1::2], strict=True):
            last = texts[-1][:_URL_HEAD]
            in_path = "/" in last.partition("://")[2] if "://" in last else "/" in last
            # In a query, ?sites=a.org,b.org is one URL.
            follows = re.match(r"\W?\w+://", part) or ("?" not in last and _looks_like_url(part))
            if part and in_path and not follows and last[0] not in _QUOTES:
                texts[-1] += separator + part
            else:
                texts.append(part)
    return [_unquote(text) for text in texts if text]


def _url(text: str, where: str) -> Url:
    if _HTTP.match(text):
        url = parse(text)
    elif bare := _BARE_URL.match(text.removeprefix("//")):
        text = text.removeprefix("//")
        url = parse(f"http://{text}")
        if url and not _is_plain_http(url.host, bare[0]):
            url = parse(f"https://{text}")
    elif _OTHER_SCHEME.match(text):
        scheme = text.partition(":")[0][:20]
        raise NetresError(
            say(
                "bad_scheme",
                "{where}: netres cannot fetch {scheme}: URLs; use http:// or https://",
                where=where,
                scheme=scheme,
            )
        )
    else:
        url = None
    if url is None:
        raise _not_a_url(text, where)
    return url


def _is_plain_http(host: str, authority: str) -> bool:
    if port := re.search(r":(\d+)\Z", authority):
        return port[1] != "443"
    try:
        ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return True


def _not_a_url(text: str, where: str) -> NetresError:
    shown = without_password(text)[:80]
    return NetresError(
        say(
            "not_a_url",
            "{where}: {shown!r} is not a URL; write it like https://example.edu/page",
            where=where,
            shown=shown,
        )
    )
