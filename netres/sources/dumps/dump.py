"""A Stack Exchange dump, read in two steps: all its posts are staged, then joined by question.

An answer may lie 100 GB from its question, or before it, so the join is made on the disk.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from netres.catalog.staging import StagedDump, StagedQuestion, staging_turn
from netres.config import Config
from netres.errors import StoreError
from netres.extract.qa.stackexchange_sites import ANSWER_BOT, SITE, todays_host
from netres.messages import say
from netres.model.outcomes import Outcome, page_too_large
from netres.model.rules import Rules
from netres.model.tasks import Decision
from netres.model.urls import parse
from netres.sources.copies import ArchivedCopy, ReadProgress
from netres.sources.dumps import tables
from netres.sources.dumps.questions import Posts, link, pack, slug, tags_of
from netres.sources.dumps.tables import DumpRow, is_id
from netres.sources.warc.captures import read_date
from netres.store import archives

_OWN_LINK = re.compile(rf"//({SITE.pattern})/questions/(\d{{1,18}})/([\w%-]+)")
_PLANTED = ("1000000001", "1000000010")  # invented posts, in the dump of June 2025
_NAME_ITS_SITE = "import it alone with its host, as in -a sites=superuser.com"
_SAVE_BYTES = 64 << 20
_SEARCHED_POSTS = 50_000


class Dump(NamedTuple):
    """The files of one site's dump. Each file is an XML table, or a 7z that holds one."""

    posts: Path
    users: Path | None
    site: str | None  # its host, if the user or a file's name gives it
    inner: tuple[str, ...] = ()  # if `posts` is a 7z of 7z files: those that are this site's


def read_dump(
    dump: Dump, rules: Rules, config: Config, reading: ReadProgress
) -> Iterator[ArchivedCopy]:
    """Yields the dump's solved questions.

    What is staged stays until `discard`, so that a later run need not unpack it again.
    """
    path = _staging_path(dump, config)
    with ExitStack() as stack:
        reading.begin(f"reading {dump.posts}", 0)
        with staging_turn(path, lambda: reading.stopping) as has_turn:
            if has_turn:
                staged = stack.enter_context(closing(StagedDump(path)))
                stager = _Stager(staged, config, reading)
                stager.read_all(dump)
        if reading.stopping:
            return
        state = stager.state
        for text in state["faults"].values() if reading.share.has(0, 1) else ():
            reading.fault(text)
        if dump.inner and not (state["posts"] or state["faults"]):
            reading.fault(f"{dump.posts}, {dump.inner[0]} holds no posts")
        total = staged.count()
        if not total:
            return
        if not (site := dump.site or _site_by_links(staged)):
            if reading.share.has(0, 1):
                reading.fault(f"nothing says which site {dump.posts} is from, so {_NAME_ITS_SITE}")
            return
        site = todays_host(site)
        # A dump is as new as its latest post. One that lacks something counts as a moment older,
        # so that the whole one replaces its rows, and never the other way.
        lacks = bool(state["faults"]) + (not state["users"])
        latest = read_date(state["latest"]) or datetime(2008, 7, 31, tzinfo=UTC)
        taken = latest - timedelta(seconds=lacks)
        reading.begin(site, total)
        for reading.done, question in enumerate(staged.questions()):
            if not reading.share.has(reading.done, total):
                if reading.share.is_over:
                    return
            elif url := parse(link(site, "questions", question.id, question.title)):
                size = staged.size(question.id)
                if decision := _unless_wanted(question, size, rules, config):
                    yield ArchivedCopy(url, taken, decision)
                else:
                    posts = staged.posts(question.id)
                    yield ArchivedCopy(url, taken, Posts(site, url.href, posts), 4 * size)


def discard(dump: Dump, config: Config) -> None:
    path = _staging_path(dump, config)
    path.unlink(missing_ok=True)
    path.with_suffix(".lock").unlink(missing_ok=True)


def _staging_path(dump: Dump, config: Config) -> Path:
    files = [(one.resolve(), one.stat().st_size, one.stat().st_mtime_ns) for one in dump[:2] if one]
    name = hashlib.sha256(repr((files, dump.inner, config.max_page_bytes)).encode()).hexdigest()[
        :16
    ]
    return config.folder / ".import" / f"{name}.db"


def _unless_wanted(
    question: StagedQuestion, size: int, rules: Rules, config: Config
) -> Decision | None:
    if not question.solved:
        return Decision(Outcome.UNSOLVED, say("no_accepted_answer", "no answer is accepted"))
    if "quiz" not in rules.types:
        return Decision(Outcome.WRONG_TYPE, say("its_a_quiz", "its type is quiz"))
    if rules.tags and set(rules.tags).isdisjoint(tags_of(question.tags.lower())):
        return Decision(Outcome.KEYWORD_MISS, say("no_wanted_tag", "it has none of the tags"))
    if size > (most := config.max_page_bytes):
        return Decision(Outcome.TOO_LARGE, page_too_large(most))
    return None


def _site_by_links(staged: StagedDump) -> str | None:
    """Finds the site's host.

    A dump does not name its site, but its posts link to its own questions.
    """
    votes = Counter(
        host
        for row in staged.some_rows(_SEARCHED_POSTS)
        for host, number, words in _OWN_LINK.findall(row.decode("latin-1"))
        if slug(staged.title(int(number)) or "") == unquote(words)
    )
    return str(votes.most_common(1)[0][0]) if votes else None


class _Stager:
    def __init__(self, staged: StagedDump, config: Config, reading: ReadProgress) -> None:
        # For each table, how many of its bytes are staged; and the files that are read whole.
        fresh = {"posts": 0, "users": 0, "files": [], "faults": {}, "latest": ""}
        self.state: dict[str, Any] = staged.state() or fresh
        self._staged, self._config, self._reading = staged, config, reading

    def read_all(self, dump: Dump) -> None:
        for number, path in enumerate(dict.fromkeys(filter(None, (dump.posts, dump.users)))):
            if number not in self.state["files"] and not self._reading.stopping:
                try:
                    if dump.inner:
                        self._read_nested(dump)
                    else:
                        self._read_file(path, str(path))
                except OSError as error:
                    self.state["faults"][str(path)] = f"{path}: {error}"
                self.state["files"] += [number] * (not self._reading.stopping)
                self._staged.save(self.state)

    def _read_nested(self, dump: Dump) -> None:
        """A 7z is read from its end, so one that lies in another is first copied to the disk."""
        scratch = _staging_path(dump, self._config).with_suffix(".7z")
        try:
            for member in archives.members(dump.posts):
                if member.name in dump.inner:
                    name = f"{dump.posts}, {member.name}"
                    self._copy_out(member, name, scratch)
                    if self._reading.stopping:
                        return
                    try:
                        self._read_file(scratch, name)
                    except OSError as error:
                        self.state["faults"][name] = f"{name}: {error}"
        finally:
            scratch.unlink(missing_ok=True)

    def _copy_out(self, member: archives.Member, name: str, scratch: Path) -> None:
        self._reading.begin(f"unpacking {name}", member.size)
        with scratch.open("wb", buffering=0) as copy:
            while not self._reading.stopping and (block := member.read(1 << 20)):
                self._reading.done += len(block)
                try:
                    while block:
                        block = block[copy.write(block) :]
                except OSError as error:  # no fault of the dump's, so it must not be noted as one
                    raise StoreError(
                        f"cannot write {scratch} ({error.strerror}): free some space"
                    ) from None

    def _read_file(self, path: Path, name: str) -> None:
        with path.open("rb") as file:
            if table := tables.table_name(file.read(1 << 16)):
                file.seek(0)
                self._read_table(table, file, name, path.stat().st_size)
                return
        for member in archives.members(path):
            table = table_of(member.name)
            if table in ("posts", "users") and not self._reading.stopping:
                self._read_table(table, member, f"{name}, {member.name}", member.size)

    def _read_table(self, table: str, file: Any, name: str, size: int) -> None:
        faults = self.state["faults"]

        def fault(line: int, cause: str) -> None:
            if len(faults) < 100:
                faults[f"{table} {line}"] = f"{name}, at line {line:,}: {cause}"

        self._reading.begin(f"reading {name}", size)
        saved = self.state[table]
        with closing(tables.blocks(file, self._config.max_page_bytes, fault)) as blocks:
            for block in blocks:
                self._reading.done = block.end
                if self._reading.stopping:
                    return
                if block.end > saved:
                    add = self._add_posts if table == "posts" else self._add_users
                    add(tables.rows(block, fault))
                    self.state[table] = block.end
                if block.end - saved > _SAVE_BYTES:
                    self._staged.save(self.state)
                    saved = block.end

    def _add_posts(self, rows: Sequence[DumpRow]) -> None:
        questions, dates = [], [self.state["latest"]]
        posts: list[tuple[int, int, str | None, bytes]] = []
        for row in rows:
            if "DeletionDate" in row or (row["Id"] in _PLANTED and row.get("OwnerUserId") == "-1"):
                continue
            dates += row.get("LastActivityDate", ""), row.get("CreationDate", "")
            kind, number, owner = row.get("PostTypeId"), int(row["Id"]), row.get("OwnerUserId")
            if owner == ANSWER_BOT:
                continue
            if kind == "1" and "Title" in row:
                solved = "AcceptedAnswerId" in row
                questions.append((number, solved, row["Title"], row.get("Tags", "")))
                posts += [(number, number, owner, pack(row))] if solved else ()
            elif kind == "2" and is_id(row.get("ParentId", "")):
                posts.append((number, int(row["ParentId"]), owner, pack(row)))
        # A date in the future is corrupt, and would keep every later dump out.
        now = datetime.now(UTC).isoformat()
        self.state["latest"] = max(date for date in dates if date < now)
        self._staged.add_posts(questions, posts)

    def _add_users(self, rows: Sequence[DumpRow]) -> None:
        self._staged.add_users([(int(row["Id"]), row.get("DisplayName")) for row in rows])


def table_of(member: str) -> str | None:
    """Tells a table by its name in a 7z, since reading a member's first bytes may take hours."""
    path = PurePosixPath(member.lower())
    return path.stem if path.suffix == ".xml" else None
