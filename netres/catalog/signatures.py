"""The tables that near-duplicates are found by. Every write is inside a transaction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from netres.catalog.base import Catalog
from netres.catalog.fileinfo import take_revisions
from netres.extract.work.minhash import bands

_SIGNED = """
SELECT m.id, m.signature, m.compared > 0, f.near_duplicate_of,
    f.gone_at IS NULL AND f.duplicate_of IS NULL,
    CASE WHEN f.pagetype IN ('pdf', 'doc', 'ppt')
        THEN (SELECT length(text) FROM extracts e WHERE e.id = m.id) ELSE 0 END,
    f.headline, f.host
FROM extract_marks m JOIN fileinfo f ON f.id = m.id WHERE m.id IN ({each}) ORDER BY m.id
"""
_SAME_WORDS = """
SELECT f.id, own.text, theirs.text FROM fileinfo f JOIN fileinfo first ON first.id = f.duplicate_of
    JOIN extracts own ON own.id = f.id JOIN extracts theirs ON theirs.id = first.id
WHERE f.{column} IN ({{each}}) AND f.pagetype IN ('doc', 'ppt') AND f.sha256 <> first.sha256
    AND own.text <> theirs.text
"""
# A row that awaits extraction must still do so after its revision rises.
_REVISE = """
UPDATE fileinfo SET revision = v.column2,
    extracted = CASE WHEN extracted = revision THEN v.column2 ELSE extracted END
FROM (VALUES {each}) AS v WHERE id = v.column1
"""


class Signed(NamedTuple):
    id: int
    signature: bytes | None
    compared_before: bool
    near_duplicate_of: int | None
    may_be_first: bool  # it is neither gone nor a duplicate
    length: int  # of a document's text. 0 for any other item
    headline: str | None
    host: str

    @property
    def rank(self) -> tuple[int, int]:
        """Of two items that are alike, the lower is the original: the fuller, or else the older."""
        return -self.length, self.id


def uncompared(catalog: Catalog, most: int) -> list[int]:
    sql = "SELECT id FROM extract_marks WHERE compared < 2 ORDER BY id LIMIT ?"
    return [id_ for (id_,) in catalog.rows(sql, [most])]


def load_signed(catalog: Catalog, ids: Iterable[int]) -> dict[int, Signed]:
    return {row[0]: Signed(*row) for row in catalog.among(_SIGNED, sorted(ids))}


def load_text(catalog: Catalog, id_: int) -> str:
    return str(catalog.value("SELECT text FROM extracts WHERE id = ?", [id_]))


def unlike_duplicates(catalog: Catalog, ids: Sequence[int]) -> Iterator[tuple[int, str, str]]:
    """Yields each office file among these items and their duplicates whose record differs from
    its first's: its id, its text and the first's text.
    """
    for column in ("id", "duplicate_of"):
        yield from catalog.among(_SAME_WORDS.format(column=column), ids)


def compare_by_bytes(catalog: Catalog, ids: Sequence[int]) -> None:
    """Makes these items duplicates only of the same bytes, as those with no text are."""
    for id_, sha256 in catalog.among(
        "SELECT id, sha256 FROM fileinfo WHERE id IN ({each}) ORDER BY id", ids
    ):
        first = "SELECT min(id) FROM fileinfo WHERE duplicate_of IS NULL AND sha256 = ?"
        sql = f"UPDATE fileinfo SET content_key = ?, duplicate_of = ({first}) WHERE id = ?"
        catalog.rows(sql, [bytes.fromhex(sha256)[:16], sha256, id_])
    catalog.among(
        "UPDATE extract_marks SET compared = 1 WHERE compared = 2 AND id IN ({each})", ids
    )
    _revise(catalog, ids)


def band_owners(catalog: Catalog, wanted: Iterable[int]) -> dict[int, int]:
    sql = "SELECT band, id FROM signature_bands WHERE band IN ({each})"
    return dict(catalog.among(sql, sorted(wanted)))


def claim_bands(catalog: Catalog, owners: Mapping[int, int]) -> None:
    catalog.batch(
        "INSERT INTO signature_bands VALUES {each} "
        "ON CONFLICT (band) DO UPDATE SET id = excluded.id",
        sorted(owners.items()),
    )


def release_bands(catalog: Catalog, new: Mapping[int, bytes | None]) -> None:
    """Frees the bands of these items' old signatures, before they get the new ones."""
    sql = "SELECT id, signature FROM extract_marks WHERE id IN ({each})"
    for id_, old in catalog.among(sql, list(new)):
        if old and old != new[id_]:
            sql = "DELETE FROM signature_bands WHERE id = ? AND band IN ({each})"
            catalog.among(sql, bands(old), [id_])


def save_comparisons(
    catalog: Catalog, compared: Sequence[int], moved: Sequence[Signed], again: Iterable[int]
) -> None:
    """Notes that items were compared. Those in `moved` have a new `near_duplicate_of`.

    Those in `again` must be compared anew, and so must whatever pointed to a compared item,
    since that may have changed or gone.
    """
    sql = "SELECT id FROM fileinfo WHERE near_duplicate_of IN ({each})"
    followers = [id_ for (id_,) in catalog.among(sql, compared)]
    sql = "UPDATE extract_marks SET compared = 1 WHERE compared = 2 AND id IN ({each})"
    catalog.among(sql, [*again, *followers])
    catalog.among("UPDATE extract_marks SET compared = 2 WHERE id IN ({each})", compared)
    catalog.batch(
        "UPDATE fileinfo SET near_duplicate_of = CAST(v.column2 AS BIGINT) "
        "FROM (VALUES {each}) AS v WHERE id = v.column1",
        [(one.id, one.near_duplicate_of) for one in moved],
    )
    # An export compares an item before it writes it, so only a later change is news to a cursor.
    _revise(catalog, [one.id for one in moved if one.compared_before])


def _revise(catalog: Catalog, ids: Sequence[int]) -> None:
    revisions = list(zip(ids, take_revisions(catalog, len(ids)), strict=True))
    catalog.batch(_REVISE, revisions)
    catalog.batch(
        "UPDATE extract_marks SET changed = v.column2 FROM (VALUES {each}) AS v "
        "WHERE id = v.column1",
        revisions,
    )
