"""Documents' extracted text, kept compressed beside their rows."""

import zlib
from collections.abc import Mapping, Sequence

from netres.catalog.base import Catalog


def save_texts(catalog: Catalog, texts: Mapping[int, str]) -> None:
    catalog.batch(
        "INSERT INTO document_texts VALUES {each} "
        "ON CONFLICT (id) DO UPDATE SET text = excluded.text",
        [(id_, zlib.compress(text.encode(), 1)) for id_, text in texts.items()],
    )


def load_texts(catalog: Catalog, ids: Sequence[int]) -> dict[int, str]:
    rows = catalog.among("SELECT id, text FROM document_texts WHERE id IN ({each})", ids)
    return {id_: zlib.decompress(text).decode() for id_, text in rows}
