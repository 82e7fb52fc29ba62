"""Tells a captcha or a block notice from a page, so that it is reported and never stored."""

import re

from netres.web.page import Page
from netres.web.qa.profile import Profile

# A notice says little. An article about captchas says more, and may quote any of these signs.
_NOTICE_CHARS = 1500
_TITLES = {
    "just a moment...": "a Cloudflare challenge",
    "attention required! | cloudflare": "a Cloudflare block page",
    "ddos-guard": "a DDoS-Guard challenge",
    "making sure you're not a bot!": "an Anubis challenge",
    "human verification": "a captcha",
    "are you a robot?": "a captcha",
    "人机验证": "a captcha",
}
MARKS = {
    "_cf_chl_opt": "a Cloudflare challenge",
    "cf-browser-verification": "a Cloudflare challenge",
    "geo.captcha-delivery.com": "a DataDome captcha",
    'id="px-captcha"': "a PerimeterX captcha",
    "Incapsula incident ID": "an Imperva block page",
}
_CAPTCHA = re.compile(
    r"captcha|are (?:a )?human|not a robot|unusual traffic|验证码|(?:安全|人机)验证|过于频繁", re.I
)


def challenge(page: Page, marks: set[str]) -> str | None:
    """The signs that hold on any site. `marks` has those of MARKS that are in the page."""
    reason = _TITLES.get(page.title.lower()) or next((MARKS[m] for m in MARKS if m in marks), None)
    return reason if reason and len(page.text) < _NOTICE_CHARS else None


def notice(profile: Profile, page: Page) -> str | None:
    """Weaker signs, for a page that should have been a question or a list and is not."""
    for sign in profile.blocked.text:
        if sign in page.text:
            return f"a block notice that says {sign!r}"
    if len(page.text) < _NOTICE_CHARS and _CAPTCHA.search(page.text):
        return "a captcha"
    return None
