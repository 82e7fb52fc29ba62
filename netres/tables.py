"""The rows of a text file, however Notepad or Excel saved it. Read as a stream."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from netres.errors import NetresError
from netres.web.encodings import decode, guess_text

__all__ = ["Row", "read_rows"]

# Given a line, and whether all lines have as many separators: are they part of a value?
KeepWhole = Callable[[str, bool], bool]

_HEAD_BYTES = 65_536
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"{\\rtf")
_DELIMITERS = "\t,;|"
_QUOTED = re.compile(r'"[^"]*"')
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_COMMENT = re.compile(r'#|"#|```')
_MAX_LINES_A_ROW = 50


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # counted from 1
    text: str
    cells: list[str]  # trimmed; at least one is not empty


def read_rows(path: Path, keep_whole: KeepWhole | None = None) -> Iterator[Row]:
    """The rows that are not blank or # comments.

    The delimiter is the one that most of the first lines have, or else a tab. A comma or a
    semicolon is not taken for it if `keep_whole` is true of all the lines that have one.
    """
    lines = _lines(path)
    sample = list(islice(lines, 20))
    if sample and (declared := re.fullmatch(r"sep=(.)", sample[0][1])):  # Excel's own hint
        delimiter, sample = declared[1], sample[1:]
    else:
        delimiter = _delimiter([text for _, text in sample], keep_whole)
    lines = chain(sample, lines)
    for number, text in lines:
        if '"' in text:
            text = _whole_row(text, lines, f"{path}, line {number}", delimiter)
            try:
                cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            except csv.Error as error:
                raise NetresError(f"{path}, line {number}: {error}; correct the line") from None
        else:
            cells = text.split(delimiter)
        cells = [cell.strip() for cell in cells]
        if any(cells) and not _is_total(cells):
            yield Row(number, text.strip(), cells)


def _is_total(cells: list[str]) -> bool:
    """The row of sums under a spreadsheet's table."""
    if len(cells) < 2 or cells[0].lower() not in ("total", "合计", "总计", "合計", "總計"):
        return False
    return not any(map(str.isalpha, "".join(cells[1:])))


def _delimiter(sample: list[str], keep_whole: KeepWhole | None) -> str:
    bare = [_QUOTED.sub("", line) for line in sample]
    for delimiter in _DELIMITERS:
        having = [line for line in bare if delimiter in line]
        if 2 * len(having) <= len(bare):
            continue
        regular = len(bare) > 1 and len({line.count(delimiter) for line in bare}) == 1
        if delimiter == "\t" or not keep_whole or not all(keep_whole(s, regular) for s in having):
            return delimiter
    return "\t"


def _whole_row(text: str, lines: Iterator[tuple[int, str]], where: str, delimiter: str) -> str:
    """A quoted cell may run over several lines."""
    unclosed = re.compile(rf'(?:^|{re.escape(delimiter)}) *"(?:[^"]|"")*+\Z')
    for _ in range(_MAX_LINES_A_ROW):
        if not (text.count('"') % 2 and unclosed.search(text)):
            return text
        if (more := next(lines, None)) is None:
            break
        text += " " + more[1]
    raise NetresError(f"{where}: a quotation mark is never closed; close it or remove it")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with io.BufferedReader(io.FileIO(path), _HEAD_BYTES) as file:
            head = file.peek(_HEAD_BYTES)  # not read and seek: it may be a pipe
            if head.startswith(_NOT_TEXT):
                raise _not_text(path)
            encoding = _encoding(head)
            text = io.TextIOWrapper(file, encoding, errors="surrogateescape", newline=None)
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise _not_text(path)
                if not line.isascii() or "\x1a" in line:
                    line = _INVISIBLE.sub("", _mended(line, f"{path}, line {number}"))
                line = line.strip(" \n\xa0\u3000")
                if line.strip() and not _COMMENT.match(line.lstrip()):
                    yield number, line
    except UnicodeError:
        raise _not_text(path) from None
    except OSError as error:
        raise NetresError(f"cannot read {path}: {error.strerror}; check the path") from None


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if 0 in head and max(head[0::2].count(0), head[1::2].count(0)) > len(head) / 8:
        return "utf-16-le" if head[1::2].count(0) > head[0::2].count(0) else "utf-16-be"
    encoding = decode(head)[1]
    # A list of a few words is too short for the detector that pages use.
    if encoding != "utf-8" and head.decode("gb18030", "replace") == guess_text(head):
        return "gb18030"
    return encoding


def _mended(line: str, where: str) -> str:
    """A line in another encoding than the file's start, as when two lists were joined."""
    if not re.search("[\udc80-\udcff]", line):
        return line
    line = guess_text(line.encode("utf-8", "surrogateescape"))
    if "\ufffd" in line:
        raise NetresError(f"{where}: some characters cannot be read; save the file as UTF-8")
    return line


def _not_text(path: Path) -> NetresError:
    return NetresError(f"{path} is not a text file: save it as CSV or plain text, in UTF-8")
