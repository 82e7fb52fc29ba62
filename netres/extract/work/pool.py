"""Derives many items at once: threads fetch their files, and processes read them."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, Self

from netres.catalog import Catalog
from netres.catalog.extract_queue import LinkingPage, linking_page, load_sources
from netres.catalog.extracts import Derived, Extract, Stored, load_extracts
from netres.catalog.templates import load_templates
from netres.catalog.texts import load_texts
from netres.config import Config, usable_cores
from netres.extract.processes import Processes, Unreadable
from netres.extract.work.changes import compare
from netres.extract.work.extractor import VERSION, Job, extract_file, extract_files, link_context
from netres.model.outcomes import DOCUMENT_TYPES, HTML_TYPES, MEDIA_TYPES
from netres.store import FileStore

# The OCR models and a page's picture take several times what a parser may.
_OCR_MEMORY = 4
_PAGES_A_CALL = 8  # a call to a process costs a tenth of what an average page does


class Result(NamedTuple):
    derived: Derived
    url: str
    missing: bool  # its file is missing or damaged, so it has only what the catalog held


class _Item(NamedTuple):
    job: Job
    linking: LinkingPage | None
    old: Stored | None

    @property
    def same_file(self) -> Extract | None:
        """Its last extract, if that was of the file that it has now."""
        return self.old.extract if self.old and self.old.sha256 == self.job.source.sha256 else None

    @property
    def is_current(self) -> bool:
        """Says whether reading its file again would give the same."""
        if not (self.old and self.same_file and self.old.version >= VERSION):
            return False
        # A question gains answers while its file, which is its first page, stays the same.
        return not (self.job.source.question or self.job.ocr_pages or self.same_file.problem)


class Pool:
    def __init__(self, store: FileStore, config: Config, ocr: bool = False) -> None:
        self._store, self._config = store, config
        self._ocr_pages = config.ocr_max_pages if ocr else 0
        self._processes = Processes(
            extract_file.__module__,
            config.extract_seconds * (1 + self._ocr_pages),
            config.extract_memory_mb * (_OCR_MEMORY if ocr else 1),
        )
        self.size = process_count(config)
        self._threads = ThreadPoolExecutor(self.size, thread_name_prefix="netres-extract")

    def submit(self, catalog: Catalog, ids: Sequence[int]) -> dict[Future[list[Result]], int]:
        """Start on these items. Returns each group's future, with the number of its results.

        An id whose row has been deleted gets no result.
        """
        sources, stored = load_sources(catalog, ids), load_extracts(catalog, ids)
        texts = load_texts(catalog, [s.id for s in sources if s.pagetype in DOCUMENT_TYPES])
        templates = load_templates(catalog, (source.host for source in sources))
        pages, others = list[_Item](), list[_Item]()
        for source in sources:
            job, linking = Job(source, template=templates.get(source.host, frozenset())), None
            if source.pagetype in DOCUMENT_TYPES:
                job = job._replace(crawled_text=texts.get(source.id, ""), ocr_pages=self._ocr_pages)
                linking = None if source.context else linking_page(catalog, source)
            item = _Item(job, linking, stored.get(source.id))
            # A page that has defeated its reader before would hold up a whole group.
            is_easy = source.pagetype in HTML_TYPES and not (item.old and item.old.extract.problem)
            (pages if is_easy and not item.is_current else others).append(item)
        size = min(_PAGES_A_CALL, len(pages) // self.size) or 1
        groups = [pages[start : start + size] for start in range(0, len(pages), size)]
        groups += [[item] for item in others]
        return {self._threads.submit(self._derive_all, group): len(group) for group in groups}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._processes.abort()
        self._threads.shutdown(cancel_futures=True)

    def _derive_all(self, items: list[_Item]) -> list[Result]:
        """If one file of a group fails, each is read alone, which shows whose fault it was."""
        if len(items) > 1:
            with suppress(FileNotFoundError, Unreadable):
                extracts = self._read_together([item.job for item in items])
                return list(map(self._result, items, extracts))
        return list(map(self._derive, items))

    def _derive(self, item: _Item) -> Result:
        if item.same_file and item.is_current:
            return self._result(item, item.same_file)
        try:
            return self._result(item, self._read(item.job, item.same_file))
        except FileNotFoundError:
            return self._result(item, extract_file(item.job), missing=True)

    def _result(self, item: _Item, extract: Extract, missing: bool = False) -> Result:
        source = item.job.source
        fields = {**extract.fields, "context": source.context or self._context(item.linking)}
        derived = compare(source, item.old, extract._replace(fields=fields))
        return Result(derived, source.url, missing)

    def _read_together(self, jobs: list[Job]) -> list[Extract]:
        with ExitStack() as copies:
            files = [copies.enter_context(self._store.local_copy(job.source.path)) for job in jobs]
            pairs = zip(jobs, map(Path.absolute, files), strict=True)
            return self._processes.call(extract_files, [job._replace(file=at) for job, at in pairs])

    def _read(self, job: Job, before: Extract | None) -> Extract:
        """Read the file. If that fails, take only its visible text, or what the catalog holds."""
        if job.source.pagetype in MEDIA_TYPES:
            return extract_file(job)
        if before and before.scans is not None:  # too slow to read again
            job = job._replace(scans=before.scans)
        elif before and (count := before.fields["ocr_pages"]):
            # netres 1.0 kept one text for all the pages. It stands on the first.
            job = job._replace(scans=[before.text, *[""] * (count - 1)])
        with self._store.local_copy(job.source.path) as file:
            try:
                return self._processes.call(extract_file, job._replace(file=file.absolute()))
            except Unreadable as error:
                job = job._replace(problem=error.problem)
            if job.ocr_pages:  # a failure of OCR must not cost what the file gives without it
                typed = job._replace(file=file.absolute(), ocr_pages=0, problem=None)
                with suppress(Unreadable):
                    return self._processes.call(extract_file, typed)._replace(problem=job.problem)
            with suppress(Unreadable):
                return self._processes.call(extract_file, job._replace(file=file.absolute()))
        return extract_file(job)

    def _context(self, linking: LinkingPage | None) -> str | None:
        """Find the words around the link to a document whose crawl did not record them."""
        if linking is None:
            return None
        with suppress(FileNotFoundError, Unreadable), self._store.local_copy(linking.path) as file:
            return self._processes.call(link_context, file.absolute(), linking)
        return None


def process_count(config: Config) -> int:
    """How many files to read at once: by default, one for each core that we may use."""
    return config.extract_processes or usable_cores()
