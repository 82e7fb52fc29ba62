"""The rows of a pack's members, which are never fetched and so follow their pack's fate."""

from collections.abc import Sequence
from datetime import datetime

from netres.catalog.base import Catalog
from netres.catalog.crawls import Crawl
from netres.catalog.fileinfo import FileInfoWriter
from netres.links.suffixes import COMPRESSED_TARS
from netres.messages import say, to_columns
from netres.model.outcomes import DOCUMENT_TYPES, Outcome
from netres.model.tasks import CopyDates, Decision, PageResult
from netres.policies.base import Policy, Transaction
from netres.store.filetypes import PACKS

_PASSED_BY = """
SELECT count(*) FROM visited WHERE crawl_id = ? AND (
    outcome = 'wrong_type' AND detail LIKE ?
    OR (outcome = 'skipped_suffix' OR outcome = 'out_of_scope' AND ?) AND lower(url) || ? LIKE ?
)
"""
# How the details of a locked pack and of a locked member end.
_LOCKED_DETAILS = {"need a password": "pack(s)", ", by a password": "file(s) in packs"}
_LOCKED = """
SELECT count(*) FROM visited WHERE crawl_id = ? AND outcome = 'wrong_type' AND detail LIKE ?
"""
_MEMBERS = """
SELECT m.key FROM visited p JOIN visited m ON m.parent_id = p.id AND m.role = 'derived'
WHERE p.key = ?
"""
_OLDER = Decision(
    Outcome.FOLLOWED, say("newer_pack_read", "a newer copy of this pack has been read")
)


class Packs(Policy):
    def screen(self, results: list[PageResult], transaction: Transaction) -> list[PageResult]:
        """An archive's copy of a pack changes nothing once any crawl has read a newer one."""
        return [
            one.instead(_OLDER) if self._is_outdated(one, transaction.items) else one
            for one in results
        ]

    def _is_outdated(self, result: PageResult, writer: FileInfoWriter) -> bool:
        if not (result.decision.unpacked and (taken := _archived_at(result))):
            return False
        keys = {key for (key,) in self.catalog.rows(_MEMBERS, [result.task.url.key])}
        members = writer.find(list(keys | {one.url.key for one in result.records})).values()
        return any(
            (one.archived_at or one.fetched_at) > taken and not one.damaged for one in members
        )

    def follow_up(self, results: list[PageResult], transaction: Transaction) -> None:
        _retire_members(self.catalog, transaction.items, results)

    @staticmethod
    def summary(catalog: Catalog, crawl: Crawl) -> list[str]:
        rules = crawl.rules
        if set(rules.types).isdisjoint(DOCUMENT_TYPES):
            return []
        if not rules.unpack:
            offsite = rules.offsite != "none"  # then the crawl would take those out of scope too
            packs = sum(
                catalog.value(
                    _PASSED_BY, [crawl.id, f"%its type is%{end[1:]}", offsite, "?", f"%{end}?%"]
                )
                for end in (*(f".{kind}" for kind in PACKS), *COMPRESSED_TARS)
            )
            line = f"{packs:,} pack(s) passed by (zip, rar, 7z, tar): -a unpack=zip opens them."
            return [line] if packs else []
        return [
            f"{locked:,} {what} locked with a password, and so not unpacked."
            for detail, what in _LOCKED_DETAILS.items()
            if (locked := catalog.value(_LOCKED, [crawl.id, f"%{detail}%"]))
        ]


def _archived_at(result: PageResult) -> datetime | None:
    dates = result.found(CopyDates)
    return dates.taken if dates else next((one.archived_at for one in result.records), None)


def _retire_members(
    catalog: Catalog, writer: FileInfoWriter, results: Sequence[PageResult]
) -> None:
    """Marks as gone what a pack held at the last look and holds no more, or all if it is gone."""
    for result in results:
        if not (result.decision.unpacked or (result.decision.missing and result.task.previous)):
            continue
        present = {one.url.key for one in result.records} | {one.url.key for one in result.left_out}
        # What an inner pack holds is unknown if it could not be opened this time.
        unopened = tuple(
            f"{left.url}!/" for left in result.left_out if left.outcome is not Outcome.FOLLOWED
        )
        rows = catalog.rows(
            "SELECT id, key, url FROM visited WHERE parent_id = ? AND role = 'derived' "
            "AND outcome <> 'gone'",
            [result.task.id],
        )
        removed = {
            key: id_
            for id_, key, url in rows
            if "!/" in url and key not in present and not url.startswith(unopened)
        }
        items = writer.find(list(removed))
        for item in items.values():
            writer.mark_gone(item, _archived_at(result))
        detail = (
            say("left_its_pack", "its pack no longer holds it")
            if result.decision.unpacked
            else say("pack_gone", "its pack is gone")
        )
        catalog.among(
            "UPDATE visited SET outcome = 'gone', detail = ?, said = ? WHERE id IN ({each})",
            [removed.pop(key) for key in items],
            to_columns(detail),
        )
        catalog.among("DELETE FROM visited WHERE id IN ({each})", list(removed.values()))
