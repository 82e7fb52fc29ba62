"""The challenges and block pages of well-known firewalls."""

import re
from itertools import islice

from ahocorasick_rs import AhoCorasick, MatchKind

from netres.html.dom import Parsed
from netres.html.gates.own_part import OwnPart
from netres.html.gates.shells import MOUNTS
from netres.html.gates.sizes import A_FEW_WORDS, A_NOTICE, MOST_CHARS, size_of
from netres.html.gates.words import CAPTCHA_NOTICE
from netres.messages import say

# A notice says little. An article about captchas says more, and may quote any of these signs.
_NOTICE_CHARS = 1500
_BARE_NOTICE_CHARS = 200
_TOO_FAST = re.compile(r"(?:[过過][于於]|太)[频頻]繁|too many requests|rate limit exceeded", re.I)
RATE_LIMIT = say("rate_limit", "a notice of too many requests (raise DOWNLOAD_DELAY)")
_CLOUDFLARE = say("cloudflare", "a Cloudflare challenge")
_CAPTCHA_GATE = say("captcha", "a captcha")
_CHALLENGE_TITLES = {
    "just a moment...": _CLOUDFLARE,
    "attention required! | cloudflare": say("cloudflare_block", "a Cloudflare block page"),
    "ddos-guard": say("ddos_guard", "a DDoS-Guard challenge"),
    "making sure you're not a bot!": say("anubis", "an Anubis challenge"),
    "human verification": _CAPTCHA_GATE,
    "are you a robot?": _CAPTCHA_GATE,
    "人机验证": _CAPTCHA_GATE,
    "百度安全验证": _CAPTCHA_GATE,
}
_CHALLENGE_MARKS = {
    "_cf_chl_opt": _CLOUDFLARE,
    "cf-browser-verification": _CLOUDFLARE,
    "geo.captcha-delivery.com": say("datadome", "a DataDome captcha"),
    'id="px-captcha"': say("perimeterx", "a PerimeterX captcha"),
    "Incapsula incident ID": say("imperva", "an Imperva block page"),
}
_FIND_MARKS = AhoCorasick(list(_CHALLENGE_MARKS), MatchKind.LeftmostFirst)
_FIREWALL_TAGS = "meta[name^=aliyun_waf],textarea#renderData"
# Aliyun's, Jiasule's and River Security's, which hide the words "cookie" and "reload".
_FIREWALL_SCRIPT = re.compile(r"""\barg1\s*=\s*['"][0-9A-Fa-f]{40}['"]|__jsl_clearance|\$_ts\b""")
_SETS_COOKIE = re.compile(r"""document(?:\.cookie|\[['"]cookie['"]\])\s*=(?!=)""")
_RELOADS = re.compile(
    r"""location(?:\.reload|\[['"]reload['"]\])\s*\(|history\.go\(0\)"""
    r"|location(?:\.href\s*=|\s*=|\.replace\(|\.assign\()\s*(?:\w+\.)?(?:location|URL)\b"
)


def challenge(page: Parsed, title: str) -> str | None:
    """Names the well-known challenge or block page that this is, if it is one."""
    if len(page.text) >= _NOTICE_CHARS:
        return None
    if reason := _CHALLENGE_TITLES.get(title.lower()):
        return reason
    if len(page.text) <= _BARE_NOTICE_CHARS and _TOO_FAST.search(page.text) and _has_no_menu(page):
        return RATE_LIMIT
    found = _FIND_MARKS.find_matches_as_strings(page.html)
    return _CHALLENGE_MARKS[found[0]] if found else None


def speaks_of_captcha(text: str) -> bool:
    """This is a weak sign. It counts only for a page that should have been something else."""
    return len(text) < _NOTICE_CHARS and CAPTCHA_NOTICE.search(text.lower()) is not None


def is_firewall_challenge(page: Parsed) -> bool:
    if len(page.text) > MOST_CHARS or not page.scripts:
        return False
    if not _has_no_menu(page):
        return False
    document = page.document
    code = "\n".join(script.code for script in page.scripts)
    if _FIREWALL_SCRIPT.search(code) or document.select_one(_FIREWALL_TAGS):
        return size_of(OwnPart(page).all) <= A_NOTICE
    # An ordinary page's language switch also sets a cookie and reloads.
    if page.inputs or document.select_one(f"a[href],[onclick],{MOUNTS}"):
        return False
    reloads = _SETS_COOKIE.search(code) and _RELOADS.search(code)
    return bool(reloads) and size_of(OwnPart(page).all) <= 5 * A_FEW_WORDS


def _has_no_menu(page: Parsed) -> bool:
    return len(list(islice(page.document.iter_elements("a"), 3))) <= 2
