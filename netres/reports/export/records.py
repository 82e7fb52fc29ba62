"""Items with their texts and files, read while a crawl may be replacing them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, BinaryIO

from netres.catalog import Catalog
from netres.config import Config
from netres.errors import NetresError
from netres.files import FileStore
from netres.reports.extracted import extracting_ahead, with_extract
from netres.reports.items import Item, get_item


@dataclass(frozen=True, slots=True)
class Record:
    item: Item
    # `text`, and on request `markdown` and `file`. None if the item is gone and so is its file.
    extras: dict[str, str | None]
    file: BinaryIO | None = None  # open until the next record is taken

    def to_json(self) -> dict[str, Any]:
        data = self.item.to_json() | self.extras
        if data["question"]:
            # JSON can spell a lone surrogate or an endless number; UTF-8 and Parquet cannot.
            spelled = json.dumps(data["question"], ensure_ascii=False).encode(errors="replace")
            data["question"] = json.loads(spelled, parse_int=_small_number)
        return data


@dataclass(frozen=True, slots=True)
class RecordReader:
    catalog: Catalog
    store: FileStore
    config: Config
    text: bool
    markdown: bool
    files: bool
    follow: bool  # give an item that has changed meanwhile as it is now, rather than leave it out

    def read(self, items: Iterable[Item]) -> Iterator[Record]:
        """An item deleted meanwhile is left out."""
        for item in extracting_ahead(self.catalog, self.store, items, self.config):
            if record := self._read(item):
                with record.file or nullcontext():
                    yield record

    def _read(self, item: Item) -> Record | None:
        if not item.path:  # a deleted row
            return Record(item, self._extras())
        while True:
            try:
                whole, extract = with_extract(self.catalog, self.store, item, self.config)
                if whole.revision != item.revision and not self.follow:
                    return None
                file = self.store.open(whole.path) if self.files else None
                return Record(whole, self._extras(extract.text, extract.markdown), file)
            except FileNotFoundError:
                now = get_item(self.catalog, item.id)
            if now is None or (now.revision != item.revision and not self.follow):
                return None
            if now.path == item.path:
                # No repair can bring a gone item's file back.
                if now.gone or not (self.text or self.markdown or self.files):
                    return Record(now, self._extras())
                raise damaged(item)
            item = now

    def _extras(
        self, text: str | None = None, markdown: str | None = None
    ) -> dict[str, str | None]:
        extras = {"text": text if self.text else None}
        return extras | {"markdown": markdown} if self.markdown else extras


def damaged(item: Item) -> NetresError:
    return NetresError(
        f"the file of {item.url} is missing or damaged: run `netres verify --repair` and the "
        "crawl, then export again"
    )


def _small_number(digits: str) -> int | None:
    return int(digits) if len(digits) <= 18 else None
