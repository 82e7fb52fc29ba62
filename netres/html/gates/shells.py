"""A page that is empty until its scripts have run."""

import re

from turbohtml import Element

from netres.html.dom import Parsed, text_of
from netres.html.gates.own_part import PICTURES, OwnPart
from netres.html.gates.sizes import A_FEW_WORDS, A_NOTICE, FEW_LINKS, MOST_CHARS, size_of
from netres.html.markdown_sources import markdown_sources

MOUNTS = (
    "#app,#root,#__next,#__nuxt,#___gatsby,#q-app,#svelte,#react-root,#app-root,#swagger-ui,"
    "[data-app],[data-reactroot],[ng-view],[data-ng-view],[ui-view],app-root,ng-view,ui-view,"
    "router-view,router-outlet"
)
_TEMPLATES = "[v-for],[v-cloak],[v-html],[ng-repeat],[ng-bind-html],[x-for]"
_SHOWN = (*PICTURES, "input")
_LOADING = re.compile(
    r"\W*(?:.{0,30}\bloading\b|please wait|.{0,8}(?:加载|載入|加載|请稍[候后等])).{0,30}", re.I
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|requires?|without|turn on|启用|开启|啟用).{0,20}javascript", re.I
)
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")


def is_shell(page: Parsed) -> bool:
    if len(page.text) > MOST_CHARS or not page.scripts or markdown_sources(page):
        return False
    document = page.document
    if "{{" in page.text and document.select_one(_TEMPLATES):
        return size_of(_PLACEHOLDER.sub("", OwnPart(page).prose)) <= A_NOTICE
    content = OwnPart(page, enough=A_NOTICE)
    waits = bool(_LOADING.fullmatch(content.prose) or _NEEDS_SCRIPTS.search(content.prose))
    if size_of(content.prose) > (A_NOTICE if waits else 5 * A_FEW_WORDS):
        return False
    code = "\n".join(script.code for script in page.scripts)
    if "$docsify" in code and not document.select_one(".markdown-section"):
        return True
    if mounts := document.select(MOUNTS):
        return content.links <= FEW_LINKS and any(map(_is_empty, mounts[:9]))
    if content.links or next(document.iter_elements(_SHOWN), None):
        return False
    if not content.all or waits:
        return any(script.is_program for script in page.scripts)
    # A heading over an empty element that a script fills.
    slots = (node.attr("id") for node in document.select("body [id]:empty")[:9])
    return not content.prose and any(slot and slot in code for slot in slots)


def _is_empty(mount: Element) -> bool:
    text = text_of(mount)
    if text:
        return bool(_LOADING.fullmatch(text) or _NEEDS_SCRIPTS.search(text))
    return not mount.select_one("a[href],iframe,embed,object,video,input")
