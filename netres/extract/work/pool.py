"""Derives many items at once: threads fetch their files, and processes read them."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple, Self

from netres.catalog import Catalog
from netres.catalog.extract_queue import LinkingPage, linking_page, load_sources
from netres.catalog.extracts import Derived, Extract, Stored, load_extracts
from netres.catalog.templates import load_templates
from netres.catalog.texts import load_texts
from netres.config import Config, usable_cores
from netres.extract.processes import Processes, Unreadable
from netres.extract.work.changes import compare
from netres.extract.work.extractor import VERSION, Job, extract_file, link_context
from netres.model.outcomes import DOCUMENT_TYPES, MEDIA_TYPES
from netres.store import FileStore

# The OCR models and a page's picture take several times what a parser may.
_OCR_MEMORY = 4


class Result(NamedTuple):
    derived: Derived
    url: str
    missing: bool  # its file is missing or damaged, so it has only what the catalog held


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

    def submit(self, catalog: Catalog, ids: Sequence[int]) -> list[Future[Result]]:
        """Start on these items. An id whose row has been deleted gets no future."""
        sources, stored = load_sources(catalog, ids), load_extracts(catalog, ids)
        texts = load_texts(catalog, [s.id for s in sources if s.pagetype in DOCUMENT_TYPES])
        templates = load_templates(catalog, (source.host for source in sources))
        futures = []
        for source in sources:
            job, linking = Job(source, template=templates.get(source.host, frozenset())), None
            if source.pagetype in DOCUMENT_TYPES:
                job = job._replace(crawled_text=texts.get(source.id, ""), ocr_pages=self._ocr_pages)
                linking = None if source.context else linking_page(catalog, source)
            futures.append(self._threads.submit(self._derive, job, linking, stored.get(source.id)))
        return futures

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._processes.abort()
        self._threads.shutdown(cancel_futures=True)

    def _derive(self, job: Job, linking: LinkingPage | None, old: Stored | None) -> Result:
        source, missing = job.source, False
        same_file = old.extract if old and old.sha256 == source.sha256 else None
        # A question gains answers while its file, which is its first page, stays the same.
        may_differ = source.question or job.ocr_pages or (same_file and same_file.problem)
        if same_file and old and old.version >= VERSION and not may_differ:
            extract = same_file
        else:
            try:
                extract = self._read(job, same_file)
            except FileNotFoundError:
                extract, missing = extract_file(job), True
        fields = {**extract.fields, "context": source.context or self._context(linking)}
        return Result(compare(source, old, extract._replace(fields=fields)), source.url, missing)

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
