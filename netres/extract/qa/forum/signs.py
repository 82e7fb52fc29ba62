"""The words and class names by which forums mark an accepted answer."""

import html
import re
from enum import IntEnum
from functools import lru_cache

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from netres.extract.qa.forum.names import split_name
from netres.html.page import Page


class Sign(IntEnum):
    NONE = 0
    THREAD = 1  # "Go to solution": some other post is accepted
    WEAK = 2  # "Solved" may speak of the thread, and "Solution" of anything
    STRONG = 3


TOOLTIPS = ("title", "alt", "aria-label", "data-original-title", "data-tooltip")
_LONGEST_LABEL = 90
_STRONG_LABEL = r"""
      (?:(?:this\ (?:is|was)\ )?(?:the\ )?
         (?:accepted|best|chosen|picked|selected|verified|approved|marked)
         \ (?:answer|solution|reply)
        |(?:answer|solution)\ (?:accepted|verified|selected)
        |question\ marked\ as\ (?:solved|best\ (?:reply|answer))
        |(?:this\ (?:post|answer|reply)\ (?:is|was|has\ been)\ )?
         (?:marked|accepted|selected|chosen)\ as\ (?:the\ |an?\ )?(?:best\ |accepted\ )?
         (?:answer|solution)
        |this\ (?:answer|reply)\ (?:is|was|has\ been)\ accepted
      )(?:\ (?:set\ |selected\ |chosen\ )?by(?:\ .{1,40})?)?
    | (?:最佳|最优|满意|滿意|采纳|採納)的?(?:答案|回答|回复|回覆|解答)
    | 已[采採][纳納][本该此](?:回答|答案)|已接受的?(?:答案|回答|解答|解决方案)
    | (?:[本该此](?:回答|答案|回复))?已?被?(?:题主|楼主|提问者|作者)已?[采採][纳納]
      (?:为最佳(?:答案|回答))?
    | (?:[本该此](?:回答|答案|回复))?(?:已被?|被)[采採][纳納]
      (?:的?(?:答案|回答)|为最佳(?:答案|回答))?
    | [本该此]回答[被由](?:题主|提问者)(?:选为最佳回答|[采採][纳納])(?:\ ?[,，].*)?
    | ベストアンサー|채택된\ 답변|лучший\ ответ
    | (?:beste|akzeptierte|hilfreichste)\ antwort|akzeptierte\ lösung
    | meilleure\ réponse|(?:réponse|solution)\ acceptée|mejor\ respuesta|melhor\ resposta
    | (?:respuesta|solución)\ aceptada|(?:resposta|solução)\ aceita|migliore?\ risposta
    | soluzione\ accettata|beste\ antwoord|najlepsza\ odpowiedź
"""
_LABELS = {
    Sign.STRONG: re.compile(_STRONG_LABEL, re.X),
    Sign.WEAK: re.compile(
        r"solution|solved|accepted|answer ✓|已解[决決]|解决方案"
        r"|(?:this )?(?:topic|thread|post) (?:is )?solved|resolved|correct answer"
        r"|lösung|solución|solução|soluzione|решение"
    ),
    Sign.THREAD: re.compile(
        r"(?:solved! )?(?:go|jump) to (?:the )?(?:solution|best answer)|solved by\b.*"
        r"|(?:view|see) (?:the )?(?:solution|best answer)|(?:查看|转到)(?:最佳答案|解答)"
    ),
}
_DECORATION = re.compile(r"^[\W_]+|[\W_]+$")

_NAMES = {
    Sign.STRONG: re.compile(
        r"\b(?:(?:accepted|best|chosen|selected|verified|adopted|adopt) ?(?:answer|reply)"
        r"|(?:accepted|adopted) (?:solution|post|comment)"
        r"|(?:answer|reply|post|comment|message|entry) (?:is )?(?:accepted|best|adopted|solution)"
        r"|is ?(?:solution|accepted|best(?: answer)?)$|post is answer)\b"
    ),
    Sign.WEAK: re.compile(
        r"^(?:accepted|solved|adopted|best|solution|caina)$"
        r"|\b(?:answers?|reply|post|comment|message|entry|questions?|item|label|badge|icon|is)\b"
        r".*\b(?:accepted|solved|adopted)$"
    ),
}
# A button that would accept an answer, a link to the accepted one, a count of them, or a denial.
_NO_MARK = re.compile(
    r"\b(?:not?|non|un|has|can|mark|pick|set|choose|toggle|btn|button|link|goto|jump|count|"
    r"filter|cookies?|payments?|cards?|terms|disabled|inactive|off|false|rejected)\b"
    # js-accepted-answer names a post. js-accepted-answer-indicator is a part that every post has.
    r"|\bjs\b.* (?!(?:answer|reply|solution|post|comment|accepted)$)\w+$"
    r"|^(?:tag|category) "  # a blog's classes name its tags
)

# Every sign has one of these in it, once its ASCII letters are in lower case.
_STEMS = BytesAhoCorasick(
    [
        stem.encode()
        for stem in (
            *("answer", "reply", "accepted", "adopt", "best", "solved", "caina", "ösung"),
            *("solution", "soluci", "soluç", "soluz", "antwo"),
            *("最佳", "最优", "满意", "滿意", "采纳", "採納", "已接受", "解答", "已解", "解决方案"),
            *("回答", "ベストアンサー", "채택된", "учший", "ешение", "éponse", "respuesta"),
            *("resposta", "risposta", "odpowied"),
        )
    ],
    MatchKind.LeftmostFirst,  # ten times as fast as the default kind
)
_TEXT = re.compile(rb"[^<]{0,400}")
_ATTRIBUTE = re.compile(rb"""([\w-]+)=(?:"([^"]*)|'([^']*)|([^\s>]*))""")
_TAG = re.compile(rb"<\w[^<>]{0,1000}")
_REACH = 1000  # bytes before a stem in which its tag or its text must start


def has_stem(text: str) -> bool:
    """Most texts and names have none, and so need no closer look."""
    return bool(text and _STEMS.find_matches_as_indexes(text.lower().encode(errors="ignore")))


def label_sign(text: str) -> Sign:
    """Says what sign an element's whole text, or its tooltip, is."""
    if not has_stem(text) or len(text := " ".join(text.split()).lower()) > _LONGEST_LABEL:
        return Sign.NONE
    label = text if text == "answer ✓" else _DECORATION.sub("", text)
    return next((sign for sign, form in _LABELS.items() if form.fullmatch(label)), Sign.NONE)


@lru_cache(maxsize=4096)
def name_sign(name: str) -> Sign:
    """Says what sign one class name, id or attribute's name is."""
    words = " ".join(split_name(name))
    if _NO_MARK.search(words):
        return Sign.NONE
    return next((sign for sign, form in _NAMES.items() if form.search(words)), Sign.NONE)


def attribute_signs(attribute: str, value: str) -> list[tuple[str, Sign]]:
    """Returns each name or tooltip in an attribute that is a sign."""
    if attribute in ("class", "id") and has_stem(value):
        return [(name, sign) for name in value.split() if (sign := name_sign(name))]
    if attribute in TOOLTIPS:
        name, sign = value, label_sign(value)
    elif value in ("true", "1") and attribute.startswith("data-"):
        name, sign = attribute, name_sign(attribute[5:])
    else:
        return []
    return [(name, sign)] if sign else []


def may_have_sign(page: Page) -> bool:
    """Looks only at the tags and texts that have a stem, so that most pages are never outlined."""
    source, done = page.source, 0
    for _, at, _ in _STEMS.find_matches_as_indexes(page.folded_source):
        if at < done:
            continue
        reach = max(0, at - _REACH)
        opened, closed = source.rfind(b"<", reach, at), source.rfind(b">", reach, at)
        if opened > closed and (tag := _TAG.match(source, opened)):
            done = tag.end()
            for name, *value in _ATTRIBUTE.findall(tag[0]):
                if attribute_signs(name.decode().lower(), b"".join(value).decode(errors="ignore")):
                    return True
        elif closed > opened and (text := _TEXT.match(source, closed + 1)):
            done = text.end()
            if len(text[0].strip()) > _LONGEST_LABEL * 2:  # a character may take several bytes
                continue
            sign = label_sign(html.unescape(text[0].decode(errors="ignore")))
            # Every other firm's menu has a link that says "Solution".
            in_link = source.rfind(b"<a ", reach, at) > source.rfind(b"</a>", reach, at)
            if sign and not (sign is Sign.WEAK and in_link):
                return True
    return False
