"""Links that sign a user out or change something, which a crawl that is logged in must not follow.

A verb counts only where it acts: /posts/7/delete is a command, and /wiki/Delete is a page.
"""

import re
from urllib.parse import unquote

from netres.regex import regex
from netres.rules.suffixes import type_in_url
from netres.web.urls import Url

_OUT = r"(?:log|sign|login)[-_]?(?:out|off)|end[-_]?session|tuichu|zhuxiao"
_VERB = (
    r"del|delete|destroy|remove|trash|purge|clear|reset|revoke|cancel|drop|withdraw|leave"
    r"|edit|update|save|submit|rename|move|restore|revert|rollback|undo|approve|reject|accept"
    r"|(?:un)?(?:subscribe|enroll?|follow|like|star|favou?rite|lock|pin|publish|ban|block|hide)"
    r"|unwatch|(?:up|down)?vote|toggle|disable|enable|deactivate|mark[-_]?(?:all)?[-_]?(?:as)?"
    r"[-_]?(?:un)?read|add[-_]?to[-_]?\w+|shanchu"
)
# As a program's name: delete, delete_post, deletePost, user-delete, doDelete.
_COMMAND = (
    rf"(?:[a-z]+[-_!.]|do|[a-z]+(?-i:(?=[A-Z])))?(?:{_VERB})(?:(?:[-_]|(?-i:(?=[A-Z])))[a-z]+)?"
)
_PROGRAM = r"\.(?:php|aspx?|ashx|jsp|do|action|cgi)"
_ID = r"(?:\d+|[0-9a-f-]{16,})"
_ACTION = r"(?:^|[&;])(?:a|ac|act|action|c|cmd|command|do|func|m|method|mode?|op|operation|task)="

_IN_PATH = regex(
    rf"[/:](?:user|wp-)?(?:log|sign)[-_]?(?:in|on)(?:/|{_PROGRAM}|\.html?|;|$)|:用户登录"
    r"|/(?:cas|sso|idp|authserver)/|/oauth2?/(?:\w+/)?authorize",
    re.IGNORECASE,
)
_IN_QUERY = regex(rf"(?:{_ACTION}|:user)log(?:in|ging)(?:$|&)|:用户登录", re.IGNORECASE)
_OUT_PATH = regex(
    rf"[/:!](?:[a-z]{{1,12}}[-_]?)?(?:{_OUT})(?:{_PROGRAM}|\.s?html?|/?|/(?:{_ID}|index\S*))(?:;.*)?$"
    rf"|/(?:exit|quit){_PROGRAM}|/(?:user|account|auth|login|member|session)s?/(?:exit|quit|out)\b"
    r"|:(?:用户退出|退出登录|使用者登出)",
    re.IGNORECASE,
)
_OUT_QUERY = regex(
    rf"(?:^|[&;=/:.])(?:user)?(?:{_OUT})(?:$|[&;=])|{_ACTION}(?:exit|quit|out)(?:$|[&;])"
    r"|:(?:用户退出|退出登录|使用者登出)",
    re.IGNORECASE,
)
_OUT_TEXT = regex(
    r"\W*(?:(?:log|sign) ?-?(?:me )?(?:out|off)|abmelden|(?:se )?déconne(?:xion|cter)|cerrar sesión"
    r"|(?:安全)?(?:退出|注销|註銷|登出)(?:登[录錄陆入]|系[统統]|[账帐帳][号號户])?|ログアウト|로그아웃)"
    r"\W*(?:[(\[（].*)?",
    re.IGNORECASE,
)
_CHANGE_PATH = regex(
    rf"/{_ID}/(?:{_VERB})/?$|/(?:{_COMMAND})/(?:id/)?{_ID}(?:/|\.html)?$|/(?:{_COMMAND}){_PROGRAM}"
    rf"|/(?:accounts?|admin|cart|my|me|notifications|profile|settings)/(?:{_COMMAND})/?$",
    re.IGNORECASE,
)
_COMMAND_PATH = regex(rf"/(?:{_COMMAND})/?$", re.IGNORECASE)  # with a query for its object
_CHANGE_QUERY = regex(
    rf"{_ACTION}(?:{_COMMAND}|watch)(?:$|[&;])|(?:^|[&;])(?:del|delete|remove|unsubscribe)(?:_?id)?=",
    re.IGNORECASE,
)
# Sites put these in the links that change something, so that no other site can forge them.
_TOKEN = regex(
    r"(?:^|[&;])(?:sesskey|_wpnonce|formhash|sectok|authenticity_token|_?[cx]srf\w*)=[^&;]", re.I
)
_CHANGE_TEXT = regex(
    rf"\W*(?:(?:{_VERB})(?: (?:this|my|me|all)\b.*)?|mark (?:all )?(?:as )?(?:un)?read"
    r"|(?:删除|刪除|移除|清空|撤销|取消|退订|退课|退选|选课|报名|收藏|点赞|投票|编辑|修改).{0,2})\W*",
    re.IGNORECASE,
)
_HAS_ID = regex(rf"/{_ID}(?:/|$)")


def is_login(url: Url) -> bool:
    """Whether it is named as login forms are."""
    path, query = _parts(url)
    return bool(_IN_PATH.search(path) or _IN_QUERY.search(query))


def signs_out(url: Url, text: str = "") -> bool:
    """`text` is the link's."""
    path, query = _parts(url)
    return bool(_OUT_PATH.search(path) or _OUT_QUERY.search(query) or _OUT_TEXT.fullmatch(text))


def changes_something(url: Url, text: str = "") -> bool:
    path, query = _parts(url)
    if _CHANGE_PATH.search(path) or _CHANGE_QUERY.search(query):
        return True
    if query and (_COMMAND_PATH.search(path) or (_TOKEN.search(query) and not type_in_url(url))):
        return True
    # A manual's page on DELETE is linked by that word too, but its URL names it and no object.
    has_object = query or _HAS_ID.search(path)
    is_topic = re.search(rf"(?:title|id|page)=(?:\w+:)*{re.escape(text)}$", query, re.IGNORECASE)
    return bool(has_object and _CHANGE_TEXT.fullmatch(text) and not is_topic)


def _parts(url: Url) -> tuple[str, str]:
    """A route acts as a path does."""
    route, _, route_query = url.route.lstrip("#!").partition("?")
    return unquote(route or url.path), unquote(route_query if route else url.query)
