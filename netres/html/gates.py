"""Tells a page from what stands in its place: an empty shell, a login form, a captcha, a challenge.

An ordinary page may hold any of these as a part, so each test asks how much else the page says.
Sizes are in UTF-8 bytes: a Chinese character says about as much as three letters, and has three.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from ahocorasick_rs import AhoCorasick, MatchKind
from turbohtml import Element, Node, Text

from netres.html.dom import Parsed, text_of
from netres.html.repair import BLOCKS, UNSEEN
from netres.messages import say
from netres.model.urls import Url

__all__ = [
    "challenge",
    "is_captcha_gate",
    "is_firewall_challenge",
    "is_login_form",
    "is_shell",
    "speaks_of_captcha",
]

_MOST_CHARS = 4000  # of a whole page, with its menus: a longer one is never a stand-in
_MOST_STEPS = 7500  # of the walk over a page
_MOST_FIELDS = 100
_A_CLAUSE = 18
_A_FEW_WORDS = 20
_A_NOTICE = 300
_A_PAGE_OF_HELP = 1500
_FEW_LINKS = 12
_SPACE = Text(" ")

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_CONTENT = UNSEEN | {"head", "title", "label", "button", "select", "textarea"}
_MARGIN_TAGS = frozenset({"nav", "header", "footer", "aside", "dialog"})
_MARGIN = re.compile(
    r"(?<![a-z])(?:nav|navbar|menu|header|footer|foot|sidebar|side|aside|modal|popup|copyright|hd|ft)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_HIDDEN = "[hidden],[id*=hidden],[style*='display:none'],[style*='display: none']"

_MOUNTS = (
    "#app,#root,#__next,#__nuxt,#___gatsby,#q-app,#svelte,#react-root,#app-root,#swagger-ui,"
    "[data-app],[data-reactroot],[ng-view],[data-ng-view],[ui-view],app-root,ng-view,ui-view,"
    "router-view,router-outlet"
)
_TEMPLATES = "[v-for],[v-cloak],[v-html],[ng-repeat],[ng-bind-html],[x-for]"
_PICTURES = ("frame", "iframe", "embed", "object", "video", "audio", "img", "canvas")
_SHOWN = (*_PICTURES, "input")
_LOADING = re.compile(
    r"\W*(?:.{0,30}\bloading\b|please wait|.{0,8}(?:加载|載入|加載|请稍[候后等])).{0,30}", re.I
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|requires?|without|turn on|启用|开启|啟用).{0,20}javascript", re.I
)
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")

_LOGIN = re.compile(
    r"\b(?:log|sign)[ -]?(?:in|on)\b|\bauthenticat(?:e|ion (?:required|service))\b|\bsso\b"
    r"|\b(?:access|permission) denied\b|\bpassword (?:required|protected)\b|^protected:"
    r"|登[录陆錄入]|身份[认認][证證]|统一认证|ログイン|로그인|\banmeld(?:en|ung)\b|\bconnexion\b",
    re.IGNORECASE,
)
_LOGIN_PATH = re.compile(r"(?:log|sign)[_-]?(?:in|on)(?![a-z])|/(?:cas|sso|idp|authserver)/", re.I)
_LOGIN_DEMAND = re.compile(
    r"(?:(?:please|must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)\b"
    r"|not logged in|login (?:is )?required|session (?:has )?(?:expired|timed out)"
    r"|(?:[请請]先?|需要先?|尚未|[没沒]有|重新)登[录陆錄入]|登[录陆錄入][后後]才?[能可])"
    r"(?!.{0,20}(?:comment|repl|post|vote|submit|评论|回复|回帖|留言|发表|提交))",
    re.IGNORECASE,
)
# What else a login wall says, in the clauses around its demand.
_OF_A_WALL = re.compile(
    r"\b(?:sorry|access|permi|rights|(?:re)?member|account|regist|password|user ?name"
    r"|log ?(?:in|ged)|sign(?:ed|in|up)?\b|session|this (?:page|content|area|forum))"
    r"|抱歉|对不起|[权權]限|[访訪][问問]|[无無]法|游客"
    r"|[会會][员員]|注册|註冊|密[码碼]|用[户戶]|[账帐帳][号號户]|(?:未|[没沒]有)登"
    r"|登[录陆錄入](?:$|[后後以才并再状超]|查看|本)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?。！？]")
_CLAUSE_END = re.compile(r"[,.:;!?，。：；！？]")

_CAPTCHA_NAME = re.compile(
    r"captcha|turnstile|geetest|yzm|yanzheng|(?:verify|check|valid(?:ate)?|auth|rand|sec|\bv)_?code"
    r"|createimage|codevalue",
    re.IGNORECASE,
)
_CAPTCHA = r"captcha|are (?:a )?human|not a robot|[验驗][證证][码碼]|(?:安全|人机|滑动|滑块)验证"
_CAPTCHA_WORDS = re.compile(rf"{_CAPTCHA}|(?:characters|code|letters) (?:you see|shown|in the)")
_CAPTCHA_NOTICE = re.compile(rf"{_CAPTCHA}|unusual traffic|过于频繁")
_NOT_TYPED = frozenset({"hidden", "submit", "button", "image", "reset", "checkbox", "radio"})

# A notice says little. An article about captchas says more, and may quote any of these signs.
_NOTICE_CHARS = 1500
_CLOUDFLARE = say("cloudflare", "a Cloudflare challenge")
_CAPTCHA = say("captcha", "a captcha")
_CHALLENGE_TITLES = {
    "just a moment...": _CLOUDFLARE,
    "attention required! | cloudflare": say("cloudflare_block", "a Cloudflare block page"),
    "ddos-guard": say("ddos_guard", "a DDoS-Guard challenge"),
    "making sure you're not a bot!": say("anubis", "an Anubis challenge"),
    "human verification": _CAPTCHA,
    "are you a robot?": _CAPTCHA,
    "人机验证": _CAPTCHA,
    "百度安全验证": _CAPTCHA,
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


def is_shell(page: Parsed) -> bool:
    if len(page.text) > _MOST_CHARS or not page.scripts:
        return False
    document = page.document
    if "{{" in page.text and document.select_one(_TEMPLATES):
        return _size(_PLACEHOLDER.sub("", _Content(page).prose)) <= _A_NOTICE
    content = _Content(page, enough=_A_NOTICE)
    waits = bool(_LOADING.fullmatch(content.prose) or _NEEDS_SCRIPTS.search(content.prose))
    if _size(content.prose) > (_A_NOTICE if waits else 5 * _A_FEW_WORDS):
        return False
    code = "\n".join(script.code for script in page.scripts)
    if "$docsify" in code and not document.select_one(".markdown-section"):
        return True
    if mounts := document.select(_MOUNTS):
        return content.links <= _FEW_LINKS and any(map(_is_empty, mounts[:9]))
    if content.links or next(document.iter_elements(_SHOWN), None):
        return False
    if not content.all or waits:
        return any(script.is_program for script in page.scripts)
    # A heading over an empty element that a script fills.
    slots = (node.attr("id") for node in document.select("body [id]:empty")[:9])
    return not content.prose and any(slot and slot in code for slot in slots)


def is_login_form(page: Parsed, url: Url, title: str) -> bool:
    if len(page.text) > _MOST_CHARS or not 0 < len(page.inputs) <= _MOST_FIELDS:
        return False
    fields = [node for node in page.inputs if _type(node) == "password"]
    titled = bool(_LOGIN.search(title))
    if not fields and titled:  # it may ask for the name first, and the password on the next page
        fields = [node for node in page.inputs if "username" in (node.attr("autocomplete") or "")]
    if not fields:
        return False
    content = _Content(page, fields)
    size = _size(content.prose)
    # 请登录教务网查看成绩 is a notice: it sends its reader elsewhere.
    says_more = _says_more(content.prose)
    demands = bool(_LOGIN_DEMAND.search(content.prose)) and not says_more
    if all(field.closest(_HIDDEN) or _in_margin(field) for field in fields[:9]):
        alone = content.links <= _FEW_LINKS and size <= _A_NOTICE and not says_more
        return alone and (titled or demands)
    is_short = size <= _A_PAGE_OF_HELP and content.links <= 3 * _FEW_LINKS
    if _LOGIN_PATH.search(f"{url.path}?{url.query}"):
        return is_short
    box = _login_box(fields[0])
    rest = _Content(page, fields, without=box) if box else content
    if titled:  # an article may be about logging in
        return is_short and not (box and rest.heading and _size(rest.prose) > _A_NOTICE)
    if content.links > _FEW_LINKS or content.has_files or size > 2 * _A_NOTICE:
        return False
    if demands and _LOGIN_DEMAND.search(rest.prose):  # 请登录后选课，3月2日截止 is a notice too
        sentences = _SENTENCE_END.split(rest.prose) if box else ()
        return not any(_LOGIN_DEMAND.search(one) and _other_clauses(one) for one in sentences)
    if box:
        is_headed = rest.heading and rest.prose and not _LOGIN.search(rest.heading)
        return not (is_headed or rest.has_own_section or _says_more(rest.prose))
    is_bare = size <= _A_FEW_WORDS // 2 and content.links <= 3
    return not content.has_own_section and (is_bare or bool(_LOGIN.search(content.heading)))


def _login_box(field: Element) -> Element | None:
    """Returns the part around the field that is headed "Log in", or only asks for that."""
    box = None
    for above in field.ancestors:
        if not isinstance(above, Element) or above.tag == "body":
            break
        if headings := list(islice(above.iter_elements(_HEADINGS), 2)):
            return above if all(_LOGIN.search(text_of(one)) for one in headings) else box
        if box is None and _LOGIN_DEMAND.search(text := text_of(above)) and not _says_more(text):
            box = above
    return box


def _says_more(prose: str) -> bool:
    """Says whether it has a clause that a login wall would not have."""
    return _size(_other_clauses(prose)) >= _A_CLAUSE


def _other_clauses(prose: str) -> str:
    clauses = (one.strip() for one in _CLAUSE_END.split(prose))
    return "".join(one for one in clauses if not _OF_A_WALL.search(one))


def is_captcha_gate(page: Parsed) -> bool:
    # A widget needs a script or a frame.
    if len(page.text) > _MOST_CHARS or not (page.inputs or page.scripts or page.elements["iframe"]):
        return False
    typed = [node for node in page.inputs[:_MOST_FIELDS] if _type(node) not in _NOT_TYPED]
    typed = [node for node in typed if not _in_margin(node)]
    # With more to fill in, it is a form that has a captcha: a login, a comment, a query.
    if len(typed) > 1 or any(_type(node) in ("password", "email", "search") for node in typed):
        return False
    asks = bool(_CAPTCHA_WORDS.search(page.text.lower()))
    if not (typed or asks):
        return False
    document = page.document
    widgets = document.select("[data-sitekey],[class*=captcha i],[id*=captcha i],img[src]")
    signs = [node for node in (*typed, *widgets[:99]) if _names_captcha(node)]
    if not (typed and (signs or asks)) and not (asks and any(s.tag != "img" for s in signs)):
        return False
    if document.select_one("textarea:not([name*=captcha])"):
        return False
    content = _Content(page, typed or signs)
    if content.links > _FEW_LINKS or content.has_files:
        return False
    is_about_it = _CAPTCHA_WORDS.search(content.all.lower()) and signs
    if is_about_it:
        return _size(content.prose) <= _A_NOTICE
    return _size(content.prose) <= 3 * _A_FEW_WORDS and not content.has_own_section


def challenge(page: Parsed, title: str) -> str | None:
    """Names the well-known challenge or block page that this is, if it is one."""
    if len(page.text) >= _NOTICE_CHARS:
        return None
    if reason := _CHALLENGE_TITLES.get(title.lower()):
        return reason
    found = _FIND_MARKS.find_matches_as_strings(page.html)
    return _CHALLENGE_MARKS[found[0]] if found else None


def speaks_of_captcha(text: str) -> bool:
    """This is a weak sign. It counts only for a page that should have been something else."""
    return len(text) < _NOTICE_CHARS and _CAPTCHA_NOTICE.search(text.lower()) is not None


def is_firewall_challenge(page: Parsed) -> bool:
    if len(page.text) > _MOST_CHARS or not page.scripts:
        return False
    document = page.document
    if len(list(islice(document.iter_elements("a"), 3))) > 2:
        return False
    code = "\n".join(script.code for script in page.scripts)
    if _FIREWALL_SCRIPT.search(code) or document.select_one(_FIREWALL_TAGS):
        return _size(_Content(page).all) <= _A_NOTICE
    # An ordinary page's language switch also sets a cookie and reloads.
    if page.inputs or document.select_one(f"a[href],[onclick],{_MOUNTS}"):
        return False
    reloads = _SETS_COOKIE.search(code) and _RELOADS.search(code)
    return bool(reloads) and _size(_Content(page).all) <= 5 * _A_FEW_WORDS


class _Content:
    """What a page says outside its margins (menus, header, footer) and the form of `fields`."""

    def __init__(
        self,
        page: Parsed,
        fields: list[Element] | None = None,
        enough: int = _MOST_CHARS,
        without: Element | None = None,
    ) -> None:
        """It stops reading once it has more than `enough` characters of prose."""
        forms = {field.closest("form") for field in (fields or [])[:9]}
        # ASP.NET puts the whole page in one form.
        self._skipped = {without, *(form for form in forms if form and _is_small(form))}
        self._fields = {node for field in (fields or [])[:9] for node in field.ancestors}
        self.links = 0
        self.has_files = False
        # A heading that is no login's has words, a link or a picture under it.
        self.has_own_section = False
        self._is_in_own_section = False
        self._headings: list[str] = []
        # Prose is what is neither a heading nor a link.
        self.prose = " ".join(self._read(page.document, enough).split())
        self.heading = next(filter(None, self._headings), "")
        self.all = " ".join([*self._headings, self.prose]).strip()

    def _read(self, root: Node, enough: int) -> str:
        parts: list[str] = []
        stack: list[Iterator[Node]] = [iter(root)]
        for _ in range(_MOST_STEPS):
            if not stack or enough < 0:
                break
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
            elif isinstance(node, Text):
                parts.append(node.data)
                self._note(node.data)
                enough -= len("".join(node.data.split()))
            elif isinstance(node, Element):
                gap = [_SPACE] if node.tag in BLOCKS else []
                stack.append(chain(gap, node, gap) if self._enters(node) else iter(gap))
        else:
            self.links += _MOST_STEPS  # what is left unread may be anything
        return "".join(parts)

    def _enters(self, node: Element) -> bool:
        tag = node.tag
        if tag in _NOT_CONTENT or node in self._skipped:
            return False
        if tag == "noscript" and _size(text_of(node)) <= _A_NOTICE:  # a long one is the page itself
            return False
        if node not in self._fields and _is_margin(node):
            return False
        if tag in _HEADINGS:
            self._headings.append(text := text_of(node))
            self._is_in_own_section = bool(self._fields and text and not _LOGIN.search(text))
        elif tag == "a" and (href := node.attr("href")):
            self.links += 1
            self._note(node.text)
            self.has_files |= href.lower().endswith((".pdf", ".doc", ".docx", ".ppt", ".pptx"))
        else:
            if self._is_in_own_section and tag in _PICTURES and not _names_captcha(node):
                self.has_own_section = True
            return True
        return False

    def _note(self, text: str) -> None:
        if self._is_in_own_section and _other_clauses(text):
            self.has_own_section = True


def _is_small(form: Element) -> bool:
    is_page = form.select_one("[name=__VIEWSTATE]") or len(form.select("a")) > _FEW_LINKS
    return not is_page and _size(text_of(form)) <= _A_NOTICE


def _is_margin(node: Element) -> bool:
    if node.tag in ("html", "body", "main", "article"):
        return False
    names = f"{node.attr('id') or ''} {node.attr('class') or ''}"
    if node.tag not in _MARGIN_TAGS and not _MARGIN.search(names):
        return False
    return not node.select_one("main,article")  # a wrapper such as <div class="has-sidebar">


def _in_margin(node: Element) -> bool:
    return any(isinstance(above, Element) and _is_margin(above) for above in node.ancestors)


def _is_empty(mount: Element) -> bool:
    text = text_of(mount)
    if text:
        return bool(_LOADING.fullmatch(text) or _NEEDS_SCRIPTS.search(text))
    return not mount.select_one("a[href],iframe,embed,object,video,input")


def _names_captcha(node: Element) -> bool:
    names = " ".join(filter(None, map(node.attr, ("name", "id", "class", "src"))))
    return node.attr("data-sitekey") is not None or _CAPTCHA_NAME.search(names[:999]) is not None


def _type(field: Element) -> str:
    return (field.attr("type") or "text").lower()


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
