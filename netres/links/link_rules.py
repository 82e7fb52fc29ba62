"""Applies a crawl's rules to a link."""

import re
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from netres.links.addresses import is_private_host
from netres.links.cautions import Caution
from netres.links.commands import command_in, deletes_a_record, is_own_settings, names_other_method
from netres.links.places import Place, Places
from netres.links.scope import Scope, domains_of
from netres.links.suffixes import promises, type_by_suffix, type_in_url
from netres.messages import say
from netres.model.outcomes import DOCUMENT_TYPES, MEDIA_TYPES, ClosedBy, Outcome
from netres.model.rules import Rules
from netres.model.tasks import Role
from netres.model.urls import Url
from netres.store.filetypes import PACKS


class Verdict(NamedTuple):
    outcome: Outcome
    detail: str
    closed_by: str = ""  # the guess or limit behind it


OUT_OF_SCOPE = Verdict(Outcome.OUT_OF_SCOPE, say("out_of_scope", "it is outside the seeds' scope"))
PRIVATE = Verdict(
    Outcome.PRIVATE_ADDRESS,
    say("private_host", "no seed names this private host (NETRES_ALLOW_PRIVATE=1 allows it)"),
)
_MOST_REPEATS = 8
_TOPIC = re.compile(r"/[A-Z][a-z\d]*\.js$")  # /wiki/Node.js is a page, and /Vue.js a folder
_GUESSED = say("only_guessed", "is only guessed")
_WITH_LOGIN = say("with_login", "would be sent with your login")
_CAUTIONS: dict[str, str] = {
    Caution.CONFIRM: say("link_confirms", "its link asks for confirmation"),
    Caution.METHOD: say("link_method", "its link names another method than GET"),
    Caution.ACTING_FORM: say("form_action", "its form names an action"),
    Caution.VOTE: say("link_votes", "it has a thumb, or a twin that votes the other way"),
}


def command(reason: str) -> Verdict:
    detail = say(
        "may_change",
        "{reason}, so it may change something (if not, name it in NETRES_HARMLESS_URLS)",
        reason=reason,
    )
    return Verdict(Outcome.DENIED, detail, ClosedBy.ACTION)


def host_is_full(limit: int) -> Verdict:
    detail = say(
        "host_limit", "its host has given {limit:,} item(s), which is -a host_limit", limit=limit
    )
    return Verdict(Outcome.DENIED, detail, ClosedBy.HOST_LIMIT)


def was_removed(place: Place) -> Verdict:
    detail = say("was_removed", "{place} was taken down with `netres remove`", place=place)
    return Verdict(Outcome.REMOVED, detail)


class LinkRules:
    def __init__(self, rules: Rules, scope: Scope, allow_private: bool, max_url_bytes: int) -> None:
        self.rules = rules
        self.scope = scope
        self.file_types = frozenset(rules.types) & {*DOCUMENT_TYPES, *MEDIA_TYPES}
        if rules.unpack and self.file_types:
            self.file_types |= PACKS
        # May a link out of scope be fetched at all?
        self.takes_offsite = rules.offsite == "documents" and bool(self.file_types)
        self._skip = frozenset(suffix for suffix in rules.skip if "." not in suffix)
        self._long_skip = tuple(f".{suffix}" for suffix in rules.skip if "." in suffix)  # tar.gz
        self._allow_private = allow_private
        self._max_url_bytes = max_url_bytes
        self.full_hosts: set[str] = set()  # by host_limit, as far as this worker's commits show
        self.met_goals: frozenset[str] = frozenset()  # the types of which a plan has enough
        self.logins: frozenset[str] = frozenset()  # the domains of NETRES_COOKIES_FILE
        self.header_logins: set[str] = set()  # the hosts that were sent a credential in a header
        self.harmless: re.Pattern[str] | None = None  # NETRES_HARMLESS_URLS
        self.removals = Places()
        self.set_patterns(rules)

    def set_patterns(self, rules: Rules) -> None:
        self._allow = re.compile(rules.allow) if rules.allow else None
        self._deny = re.compile(rules.deny) if rules.deny else None

    def may_be_private(self, host: str) -> bool:
        return self._allow_private or self.scope.names(host)

    def gets_cookies(self, host: str) -> bool:
        """Says whether it is sent those of NETRES_COOKIES_FILE, which may be a whole browser's."""
        is_covered = bool(self.logins) and not self.logins.isdisjoint(domains_of(host))
        return is_covered and self.scope.is_seeds_site(host)

    def check(self, url: Url, role: Role, depth: int) -> Verdict | None:
        if role in (Role.LINK, Role.LEAF):
            return self.rejects(url, depth, is_file=role is Role.LEAF)
        # `allow` narrows the scope, so it does not bind a sitemap or the like.
        verdict = role is Role.FREE and (self._too_deep(depth) or self._denied(url))
        return verdict or self.refuses(url)

    def removed(self, url: Url) -> Verdict | None:
        """Asked before each request, and not of links: a row then keeps its role for an undo."""
        place = self.removals.covering(url)
        return was_removed(place) if place else None

    def refuses(self, url: Url) -> Verdict | None:
        """Applies the rules that bind every URL, a seed too."""
        if len(url.sent) > self._max_url_bytes:
            return Verdict(
                Outcome.TOO_LARGE,
                say("url_too_long", "the URL is over {most:,} bytes", most=self._max_url_bytes),
            )
        if not self.may_be_private(url.host) and is_private_host(url.host):
            return PRIVATE
        return None

    def rejects(self, url: Url, depth: int, is_file: bool = False) -> Verdict | None:
        """Applies the rules for links.

        With `is_file`, something says that it is a wanted file, so it may be out of scope.
        """
        if not (is_file and self.takes_offsite) and url not in self.scope:
            return OUT_OF_SCOPE
        return self.rejects_in_scope(url, depth)

    def rejects_in_scope(self, url: Url, depth: int) -> Verdict | None:
        """Applies the rules that would keep it out even if it were in scope."""
        skipped = url.suffix in self._skip or url.path.lower().endswith(self._long_skip)
        if skipped and not (promises(url, "", self.file_types) or _TOPIC.search(url.path)):
            return Verdict(
                Outcome.SKIPPED_SUFFIX,
                say("skipped_suffix", "links to .{suffix} are not followed", suffix=url.suffix),
            )
        if verdict := self._denied(url) or self.not_allowed(url) or self._too_deep(depth):
            return verdict
        if repeats_itself(url) and type_by_suffix(url) not in self.file_types:
            return Verdict(
                Outcome.TRAP,
                say("path_repeats", "its path repeats itself"),
                ClosedBy.REPEATING_PATH,
            )
        return self.refuses(url)

    def not_allowed(self, url: Url) -> Verdict | None:
        if self._allow and not is_in(self._allow, url):
            return Verdict(
                Outcome.DENIED,
                say(
                    "not_allowed",
                    "it does not match -a allow={pattern}",
                    pattern=self._allow.pattern[:200],
                ),
            )
        return None

    def has_login(self, url: Url) -> bool:
        """Says whether a request for it carries a login of any kind."""
        if url.host in self.header_logins or url.login or self.scope.login(url):
            return True
        return self.gets_cookies(url.host)

    def is_harmless(self, url: Url) -> bool:
        """Says whether the user has named the URL as harmless."""
        return self.harmless is not None and is_in(self.harmless, url)

    def acts(
        self, url: Url, text: str = "", guessed: bool = False, caution: str = ""
    ) -> Verdict | None:
        """Refuses a URL whose request might change something.

        The other arguments are what its link showed.
        """
        reason = self._why_it_acts(url, text, guessed, caution)
        return command(reason) if reason and not self.is_harmless(url) else None

    def _why_it_acts(self, url: Url, text: str, guessed: bool, caution: str) -> str:
        if reason := _CAUTIONS.get(Caution.METHOD if names_other_method(url) else caution):
            return reason
        has_login = self.has_login(url)
        if not (has_login or guessed):
            return (
                say("deletes_record", "it names an action (delete) and a record")
                if deletes_a_record(url)
                else ""
            )
        if action := command_in(url, text, guessed):
            how = _GUESSED if guessed else _WITH_LOGIN
            return say(
                "action_and", "it names an action ({action}), and {how}", action=action, how=how
            )
        if has_login and is_own_settings(url):
            return say("own_settings", "it opens your account's settings")
        if has_login and caution == Caution.FORM:
            return say("submits_form", "it submits a form with your login")
        if has_login and guessed and type_in_url(url) not in self.file_types:
            return say(
                "guessed_with_login",
                "it is only guessed, names no wanted document and would be sent with your login",
            )
        return ""

    def over_host_limit(self, url: Url) -> Verdict | None:
        return host_is_full(self.rules.host_limit or 0) if url.host in self.full_hosts else None

    def _denied(self, url: Url) -> Verdict | None:
        if self._deny and is_in(self._deny, url):
            return Verdict(
                Outcome.DENIED,
                say("denied", "it matches -a deny={pattern}", pattern=self._deny.pattern[:200]),
            )
        return None

    def _too_deep(self, depth: int) -> Verdict | None:
        if self.rules.depth is not None and depth > self.rules.depth:
            return Verdict(
                Outcome.TOO_DEEP, say("too_deep", "it is {depth} links from a seed", depth=depth)
            )
        return None


def is_in(pattern: re.Pattern[str], url: Url) -> bool:
    """Searches the URL as sent and as a browser shows it, so that a pattern may be Chinese."""
    href = url.sent
    return bool(pattern.search(href) or ("%" in href and pattern.search(unquote(href))))


def repeats_itself(url: Url) -> bool:
    """Says whether the path goes /help/help/help/... for longer than any real site's does."""
    if url.path.count("/") <= _MOST_REPEATS:
        return False
    # Two relative links give /help/about/about/help/..., in any order. Filters such as
    # /dept/all/level/all have a new name between their repeats.
    names = [one for one in url.path.split("/")[1:-1] if len(one) > 2 and not one.isdigit()][:200]
    repeats = [name in names[:at] for at, name in enumerate(names)]
    in_a_row = sum(map(all, pairwise(repeats)))
    return _tail_repeats(url) >= _MOST_REPEATS or in_a_row >= _MOST_REPEATS - 2


def _tail_repeats(url: Url) -> int:
    """Counts how many times the same folders end the path.

    Numbered folders are real: /2020/01/01/.
    """
    folders = url.path.split("/")[1:-1]
    most = 1
    for size in range(1, min(4, len(folders) // 2) + 1):
        tail, times = folders[-size:], 1
        if "".join(tail).isdigit():
            continue
        while folders[-size * (times + 1) : -size * times] == tail:
            times += 1
        most = max(most, times)
    return most
