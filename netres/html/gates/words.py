"""The words by which a login or a captcha is named."""

import re

from turbohtml import Element

LOGIN = re.compile(
    r"\b(?:log|sign)[ -]?(?:in|on)\b|\bauthenticat(?:e|ion (?:required|service))\b|\bsso\b"
    r"|\b(?:access|permission) denied\b|\bpassword (?:required|protected)\b|^protected:"
    r"|登[录陆錄入]|身份[认認][证證]|统一认证|ログイン|로그인|\banmeld(?:en|ung)\b|\bconnexion\b",
    re.IGNORECASE,
)
LOGIN_DEMAND = re.compile(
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
_CLAUSE_END = re.compile(r"[,.:;!?，。：；！？]")
_CAPTCHA_NAME = re.compile(
    r"captcha|turnstile|geetest|yzm|yanzheng|(?:verify|check|valid(?:ate)?|auth|rand|sec|\bv)_?code"
    r"|createimage|codevalue",
    re.IGNORECASE,
)
_CAPTCHA = r"captcha|are (?:a )?human|not a robot|[验驗][證证][码碼]|(?:安全|人机|滑动|滑块)验证"
CAPTCHA_WORDS = re.compile(rf"{_CAPTCHA}|(?:characters|code|letters) (?:you see|shown|in the)")
CAPTCHA_NOTICE = re.compile(rf"{_CAPTCHA}|unusual traffic|过于频繁")


def other_clauses(prose: str) -> str:
    clauses = (one.strip() for one in _CLAUSE_END.split(prose))
    return "".join(one for one in clauses if not _OF_A_WALL.search(one))


def names_captcha(node: Element) -> bool:
    names = " ".join(filter(None, map(node.attr, ("name", "id", "class", "src"))))
    return node.attr("data-sitekey") is not None or _CAPTCHA_NAME.search(names[:999]) is not None
