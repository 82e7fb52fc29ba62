"""The labelled pages for the main-text benchmark and training, and how text is scored on them."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from tldextract import TLDExtract

_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_DOMAINS = TLDExtract(suffix_list_urls=(), cache_dir=None)


@dataclass(frozen=True)
class Labelled:
    url: str
    kind: str
    html: str
    text: str
    title: str | None = None
    author: str | None = None
    published: str | None = None

    @property
    def site(self) -> int:
        """The same number for example.com and docs.example.co.uk."""
        return crc32(_DOMAINS(self.url).domain.encode())

    @property
    def is_held_back(self) -> bool:
        return self.site % 4 == 0

    @property
    def is_chinese(self) -> bool:
        return len(_CHINESE.findall(self.text)) > 0.2 * len(self.text)


GROUPS: dict[str, Callable[[Labelled], bool]] = {
    "pages of every kind": lambda page: True,
    "articles": lambda page: page.kind == "article",
    "documentation": lambda page: page.kind == "documentation",
    "forums": lambda page: page.kind == "forum",
    "products and lists": lambda page: page.kind in ("product", "collection", "listing"),
    "Chinese pages": lambda page: page.is_chinese,
}


def read_pages(folder: Path) -> Iterator[Labelled]:
    paths = sorted(folder.glob("*.jsonl.xz"))
    if not paths:
        raise SystemExit(f"{folder} has no *.jsonl.xz files: see docs/main-text.md")
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                row = json.loads(line)
                yield Labelled(**{name: row.get(name) for name in Labelled.__dataclass_fields__})


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def f1(found: str, wanted: str) -> float:
    """On the bag of lower-case words, with each Chinese character as a word."""
    ours, theirs = Counter(words_of(found)), Counter(words_of(wanted))
    size = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / size if size else 1.0
