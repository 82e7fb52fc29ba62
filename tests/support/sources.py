"""Small Stack Exchange dumps and WARC files, made to order."""

import gzip
import itertools
from xml.sax.saxutils import quoteattr

import pytest

DATE = "2020-05-01T10:00:00.000"
_ids = itertools.count()


def row(**fields):
    pairs = (
        f"{name}={quoteattr(str(value))}" for name, value in fields.items() if value is not None
    )
    return f"  <row {' '.join(pairs)} />\r\n"


def post(number, **fields):
    usual = {"CreationDate": DATE, "Score": 1, "Body": f"<p>Post {number}</p>", "OwnerUserId": 7}
    return row(Id=number, **usual | {"ContentLicense": "CC BY-SA 4.0"} | fields)


def question(number, accepted=None, **fields):
    usual = {"Title": f"Question {number}?", "Tags": "<beer>"}
    return post(number, PostTypeId=1, AcceptedAnswerId=accepted, **usual | fields)


def answer(number, parent, **fields):
    return post(number, PostTypeId=2, ParentId=parent, **fields)


def table(name, rows, encoding="utf-8"):
    head = (
        f'\ufeff<?xml version="1.0" encoding="{encoding}"?>\r\n<!-- A licence -->\r\n<{name}>\r\n'
    )
    return f"{head}{''.join(rows)}</{name}>".encode(encoding)


USERS = table("users", [row(Id=-1, DisplayName="Community"), row(Id=7, DisplayName="Ann &amp; Bo")])


def seven_zip(path, members, compression="bzip2"):
    try:
        import libarchive
    except (OSError, AttributeError, TypeError):
        pytest.skip("the system has no libarchive")
    with libarchive.file_writer(str(path), "7zip", options=f"compression={compression}") as archive:
        for name, data in members.items():
            archive.add_file_from_memory(name, len(data), data)
    return path


def record(url, block, kind="response", year=2020, **fields):
    """A field's name has an underscore for each hyphen."""
    fields = {"WARC_Record_ID": f"<urn:test:{next(_ids)}>"} | fields
    lines = [
        "WARC/1.0",
        f"WARC-Type: {kind}",
        f"WARC-Target-URI: {url}",
        f"WARC-Date: {year}-01-01T00:00:00Z",
        *(f"{name.replace('_', '-')}: {value}" for name, value in fields.items()),
        f"Content-Length: {len(block)}",
    ]
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + block + b"\r\n\r\n"


def reply(body, *headers, status=200, label="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status} X", f"Content-Type: {label}", *headers, "", ""])
    return head.encode() + (body.encode() if isinstance(body, str) else body)


def zipped(records):
    return b"".join(gzip.compress(one, 1) for one in records)
