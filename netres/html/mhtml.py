"""Reads MHTML, in which Word and browsers save a page with its pictures as one file."""

import codecs
import email


def page_in_mhtml(data: bytes) -> tuple[bytes, str]:
    """Returns the page and its Content-Type. Raises ValueError if there is none."""
    for part in email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip()).walk():
        body = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(body, bytes):
            return body, str(part["Content-Type"])
    raise ValueError("the archive holds no page")
