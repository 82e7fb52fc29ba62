"""Keeps the sources of `license` and `opt_out`, and works out those fields from them.

That is done as an extract is saved, under the lock. So whatever changes a source only makes its
items due for extraction, which then need not read their files again.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from netres.catalog.base import Catalog
from netres.catalog.crawls import stored_url
from netres.catalog.extract_queue import referrers
from netres.model.outcomes import DOCUMENT_TYPES, HTML_TYPES
from netres.model.urls import Url, parse
from netres.rights.inheritance import PageLicense, is_same_site
from netres.rights.sites import Rule, stated_for
from netres.rights.statements import Rights, Sent, Stated, stated_by, weigh

_MAKE_DUE = "UPDATE fileinfo SET extracted = 0 WHERE extracted = revision"


def set_sent(catalog: Catalog, id_: int, old: str | None, sent: Sent) -> None:
    """Gives an item that keeps its file the headers of a later reply."""
    if (text := dump_sent(sent)) != old:
        catalog.rows("UPDATE fileinfo SET sent_rights = ? WHERE id = ?", [text, id_])
        catalog.rows(f"{_MAKE_DUE} AND id = ?", [id_])


def dump_sent(sent: Sent) -> str | None:
    said = {name: value for name, value in sent.items() if value}
    return json.dumps(said, sort_keys=True) if said else None


def site_rules(catalog: Catalog, origin: str, path: str) -> list[Rule]:
    sql = "SELECT rules FROM site_rights WHERE origin = ? AND path = ?"
    return _rules(catalog.value(sql, [origin, path]))


def note_asked(catalog: Catalog, url: Url, now: float) -> None:
    catalog.rows(
        "INSERT INTO site_rights (origin, path, asked_at) VALUES (?, ?, ?) "
        "ON CONFLICT (origin, path) DO UPDATE SET asked_at = excluded.asked_at",
        [url.origin, url.path, now],
    )


def asked_since(catalog: Catalog, origins: Collection[str], time: float) -> set[str]:
    """Returns the URLs of the site-wide files that need not be asked for again."""
    sql = "SELECT origin || path FROM site_rights WHERE origin IN ({each}) AND asked_at >= ?"
    return {href for (href,) in catalog.among(sql, list(origins), [time])}


def save_site(catalog: Catalog, site: Url, path: str, rules: Sequence[Rule], taken: float) -> None:
    """Saves a site-wide file's rules, inside a transaction, unless a later copy has been read."""
    before = site_rules(catalog, site.origin, path)
    is_saved = catalog.rows(
        "INSERT INTO site_rights (origin, path, rules, taken_at) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (origin, path) DO UPDATE SET rules = excluded.rules, "
        "taken_at = excluded.taken_at WHERE site_rights.taken_at <= excluded.taken_at RETURNING 1",
        [site.origin, path, json.dumps(rules), taken],
    )
    if is_saved and before != list(rules):
        catalog.rows(f"{_MAKE_DUE} AND host = ?", [site.host])


def save_pages(catalog: Catalog, pages: Mapping[bytes, PageLicense]) -> None:
    """Saves the licences of pages that were read, by their keys, inside a transaction."""
    sql = "SELECT key, license FROM page_licenses WHERE key IN ({each})"
    before: dict[bytes, str] = dict(catalog.among(sql, list(pages)))
    changed = [key for key, page in pages.items() if page.license != before.get(key)]
    catalog.among("DELETE FROM page_licenses WHERE key IN ({each})", changed)
    licensed = [(key, pages[key].license) for key in changed if pages[key].license]
    catalog.batch("INSERT INTO page_licenses VALUES {each}", licensed)
    heirs = _link(catalog, [(file, key) for key, page in pages.items() for file in page.files])
    sql = "SELECT document FROM document_links WHERE page IN ({each})"
    heirs += [key for (key,) in catalog.among(sql, changed)]
    catalog.among(f"{_MAKE_DUE} AND key IN ({{each}})", heirs)


def forget(catalog: Catalog, key: bytes) -> None:
    """A document that stays loses the licence that it had from this page."""
    save_pages(catalog, {key: PageLicense()})
    catalog.rows("DELETE FROM document_links WHERE page = ?", [key])


def resolve(catalog: Catalog, in_files: Mapping[int, Stated], save: bool) -> dict[int, Rights]:
    """Returns the rights of items, given what their files say, if they differ from the row's.

    With `save` it writes them too, inside a transaction.
    """
    rows = catalog.among(
        "SELECT id, url, pagetype, referrer, sent_rights, license, opt_out FROM fileinfo "
        "WHERE id IN ({each})",
        list(in_files),
    )
    urls = {row[0]: stored_url(row[1]) for row in rows}
    sites = _rules_of(catalog, {url.origin for url in urls.values()})
    changed, links = {}, []
    rows.sort(key=lambda row: row[2] in DOCUMENT_TYPES)  # they inherit from the pages
    for id_, _, pagetype, referrer, sent, license, opt_out in rows:
        url = urls[id_]
        sources = [in_files[id_], stated_by(json.loads(sent or "{}"))]
        sources.append(stated_for(url, sites[url.origin]))
        if pagetype in DOCUMENT_TYPES:
            pages = [one.key for one in referrers(catalog, referrer) if is_same_site(one, url)]
            links += [(url.key, page) for page in pages]
            sources.append(Stated(_inherited(catalog, url, pages)))
        if (found := weigh(*sources)) != (license, read_signals(opt_out)):
            changed[id_] = found
        if (
            save
            and pagetype in HTML_TYPES
            and found.license != license
            and not in_files[id_].license
        ):
            save_pages(catalog, {url.key: PageLicense(found.license)})  # its header's, or none
    if save:
        _link(catalog, links)  # so that a later change of the page's licence finds the document
        catalog.batch(
            "UPDATE fileinfo SET license = v.column2, opt_out = CAST(v.column3 AS "
            f"{'JSONB' if catalog.dialect == 'postgres' else 'TEXT'}) "
            "FROM (VALUES {each}) AS v WHERE id = v.column1",
            [
                (id_, one.license, one.opt_out and json.dumps(one.opt_out))
                for id_, one in changed.items()
            ],
        )
    return changed


def read_signals(opt_out: str | None) -> tuple[str, ...] | None:
    return tuple(json.loads(opt_out)) if opt_out else None


def _inherited(catalog: Catalog, url: Url, came_from: Sequence[bytes]) -> str | None:
    """The page that led to the document decides. Else its other linking pages must agree."""
    sql = "SELECT license FROM page_licenses WHERE key IN ({each})"
    pack = parse(url.href.partition("!/")[0]) or url
    found = catalog.among(sql, came_from) or catalog.rows(
        "SELECT DISTINCT p.license FROM document_links l JOIN page_licenses p ON p.key = l.page "
        "WHERE l.document IN (?, ?)",
        [url.key, pack.key],
    )
    return str(found[0][0]) if len(found) == 1 else None


def _link(catalog: Catalog, pairs: Sequence[tuple[bytes, bytes]]) -> list[bytes]:
    """Returns the keys of the documents whose link is new."""
    sql = "INSERT INTO document_links VALUES {each} ON CONFLICT DO NOTHING RETURNING document"
    return [key for (key,) in catalog.batch(sql, pairs)]


def _rules_of(catalog: Catalog, origins: Iterable[str]) -> Mapping[str, list[Rule]]:
    found: dict[str, list[Rule]] = defaultdict(list)
    sql = "SELECT origin, rules FROM site_rights WHERE origin IN ({each})"
    for origin, rules in catalog.among(sql, list(origins)):
        found[origin] += _rules(rules)
    return found


def _rules(text: str | None) -> list[Rule]:
    return [Rule(*one) for one in json.loads(text or "[]")]
