"""Items with their main text and files, read while a crawl may be replacing them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, BinaryIO

from netres.catalog import Catalog
from netres.errors import NetresError
from netres.files import FileStore
from netres.reports.items import Item, get_item
from netres.reports.main_text import main_text


@dataclass(frozen=True, slots=True)
class Record:
    item: Item
    text: str | None  # None: not asked for, or the item is gone and so is its file
    file: BinaryIO | None  # open until the next record is taken

    def to_json(self) -> dict[str, Any]:
        data = self.item.to_json() | {"text": self.text}
        if data["question"]:
            # JSON can spell a lone surrogate or an endless number; UTF-8 and Parquet cannot.
            spelled = json.dumps(data["question"], ensure_ascii=False).encode(errors="replace")
            data["question"] = json.loads(spelled, parse_int=_small_number)
        return data


def read_records(
    catalog: Catalog, store: FileStore, items: Iterable[Item], text: bool, files: bool, follow: bool
) -> Iterator[Record]:
    """An item deleted meanwhile is left out. So is one replaced meanwhile, unless `follow`."""
    for item in items:
        if record := _read(catalog, store, item, text, files, follow):
            with record.file or nullcontext():
                yield record


def _read(
    catalog: Catalog, store: FileStore, item: Item, text: bool, files: bool, follow: bool
) -> Record | None:
    if not item.path:  # a deleted row
        return Record(item, None, None)
    while True:
        try:
            words = main_text(catalog, store, item) if text else None
            return Record(item, words, store.open(item.path) if files else None)
        except FileNotFoundError:
            now = get_item(catalog, item.id)
        if now is None or (now.revision != item.revision and not follow):
            return None
        if now.path == item.path:
            if now.gone:  # no repair can bring the file back
                return Record(now, None, None)
            raise damaged(item)
        item = now


def damaged(item: Item) -> NetresError:
    return NetresError(
        f"the file of {item.url} is missing or damaged: run `netres verify --repair` and the "
        "crawl, then export again"
    )


def _small_number(digits: str) -> int | None:
    return int(digits) if len(digits) <= 18 else None
