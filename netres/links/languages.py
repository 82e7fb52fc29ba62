"""Tells a link that switches a site's language from one that only carries a language along.

A site remembers a click on "English", and would give all later pages in that language. So a switch
is fetched with cookies of its own. Any other link needs the site's session.
"""

import re
from urllib.parse import parse_qsl

from netres.html.page import Page
from netres.links.suffixes import type_in_url
from netres.model.task_data import Slot
from netres.model.urls import Url

SWITCHES_TO: Slot[str] = Slot("language", "")
# ?lang=en, &request_locale=zh_CN and /setlang/en
_LANGUAGE = re.compile(r"(?:lang|language|locale)[=/]([a-z]{2}|english)(?![a-z])")


def switched_to(link: Url, page: Page, is_seed: bool) -> str:
    """Returns the language that a link of this page switches to, or ""."""
    language = _language_in(link)
    if not language or language == _language_in(page.url) or _names_an_item(link, page.url):
        return ""
    named = [_language_in(one) for one in page.links if one.host == link.host and one != page.url]
    # A front page that offers little but languages lets in only those who have chosen one.
    is_entrance = is_seed and 2 * named.count("") < len(named)
    return "" if is_entrance or named.count(language) > 1 else language


def _language_in(url: Url) -> str:
    href = url.href.lower()
    found = _LANGUAGE.search(href) if "lang" in href or "locale" in href else None
    return found[1] if found else ""


def _names_an_item(link: Url, page: Url) -> bool:
    """A switch has no number or file name but its page's, and perhaps the way back to that."""
    own = {value for _, value in parse_qsl(page.query)}
    values = [v for n, v in parse_qsl(link.query) if not _LANGUAGE.search(f"{n}={v}".lower())]
    others = [one for one in values if one not in own and "/" not in one]
    others += [link.path] * (link.path != page.path)
    return bool(type_in_url(link)) or any(map(str.isdigit, "".join(others)))
