"""The one vocabulary of what a link may do: edit, delete, sign out, print, and so on.

`policies/content/templates.py` uses it to tell a site's tools from its pages.
`links/commands.py` uses it to tell the links that must not be requested at all.
"""

import re
from typing import NamedTuple

__all__ = ["ACTIONS", "BY_WORD", "CHANGES", "VERB_PARAMETERS", "Verb", "verb_in", "verb_of_label"]


class Wording(NamedTuple):
    words: str  # in a URL, with "-" and "_" left out
    labels: str  # a regular expression for a link's text


ACTIONS = {
    "delete": Wording(
        "del delete destroy remove erase trash purge wipe shanchu qingkong loeschen supprimer "
        "eliminar borrar excluir",
        "delete|删除|刪除|移除|清空|削除|삭제|löschen|entfernen|supprimer|eliminar|borrar|удалить",
    ),
    "edit": Wording(
        "edit editpost wikiedit submit create move rename revert rollback undo protect upload "
        "watch unwatch subscribe favorite",
        "edit|rename|revert|undo|编辑|編輯|修改|举报|收藏",
    ),
    "change": Wording(
        "clear reset revoke cancel drop withdraw leave update modify save restore approve reject "
        "accept decline unsubscribe enrol enroll unenrol unenroll follow unfollow like unlike star "
        "unstar favourite unfavorite unfavourite lock unlock pin unpin publish unpublish ban unban "
        "block unblock hide unhide vote upvote downvote digg rate toggle enable disable activate "
        "deactivate restart reboot shutdown buy checkout addtocart markread markasread markunread "
        "markallread markallasread add set send mark close join "
        "xiugai quxiao chexiao shenhe baoming toupiao dianzan shoucang xuanke tuike tuixuan",
        "撤销|撤回|取消|退订|退课|退选|选课|报名|点赞|投票|审核|批准|驳回|重置|置顶|禁用|启用|锁定"
        "|(?:踩(?:一?下|踩)?|顶一下|反对|dislike)\\W*\\d*$",
    ),
    "sign out": Wording(
        "logout logoff signout signoff loginout endsession tuichu zhuxiao",
        "(?:log|sign) ?-?(?:me )?(?:out|off)|abmelden|(?:se )?déconne(?:xion|cter)|cerrar sesión"
        "|(?:安全|用户|使用者)?(?:退出|注销|註銷|登出)(?:登[录錄陆入]|系[统統]|[账帐帳][号號户])?"
        "|ログアウト|로그아웃|выйти",
    ),
    "sign in": Wording(
        "login signin logon register signup lostpassword forgotpassword resetpassword resendpwd",
        "log ?in|sign ?in|sign ?up|register|登录|登陆|登入|注册|註冊",
    ),
    "source": Wording("", "view source|show page ?source"),
    "history": Wording(
        "history revisions revision blame annotate recent recentchanges backlink backlinks",
        "history|revisions|blame|annotate|backlinks|what links here|permanent link"
        "|page information|页面信息"
        "|历史|歷史|修订|修訂|反向链接|链入页面|固定链接",
    ),
    "diff": Wording("diff compare", "diff|compare|差异|差異|比较版本"),
    "print": Wording("print printable printview printthread", "print|printable|打印|列印"),
    "reply": Wording("reply quote newreply newthread addcomment", "reply|quote|回复|回覆|引用"),
    "report": Wording("report flag post", "report abuse"),
    "share": Wording("share sendtofriend tellafriend", "share|e-?mail|分享|转发|推荐给"),
    "sort": Wording("sort", "sort|order by|排序"),
    "feed": Wording("feed rss rss2 atom", "rss|atom|订阅"),
    "raw": Wording("raw txt", "raw|plain text"),
}
BY_WORD = {word: action for action, one in ACTIONS.items() for word in one.words.split()}
CHANGES = ("delete", "sign out", "edit", "change")  # the actions that may alter a site or a login
VERB_PARAMETERS = frozenset({"do", "action", "act", "a", "op", "mode", "cmd", "task", "func"})

# Alone these are as often nouns: /watch?v=3 and /upload/2024 are pages, and /add_user is none.
_ALSO_NOUNS = re.compile("watch|upload|add|set|send|mark|join|report|flag|post|quote")
# What commands act on. They tell delnews from delaware, and delete-post from edit-distance.
_OBJECTS = (
    "account|ad|admin|all|answer|art|article|attach|attachment|blog|book|cache|cart|cat|category"
    "|class|comment|course|data|doc|entry|event|fav|file|folder|friend|grade|group|id|image|img"
    "|info|item|link|mail|me|member|message|msg|new|note|notice|notification|ok|one|order|page"
    "|pass|password|photo|pic|post|product|profile|project|pwd|question|record|reply|role|row"
    "|score|session|site|status|student|stu|tag|task|teacher|this|thread|topic|upload|user"
    "|xinwen|wenzhang|yonghu|liuyan|pinglun|kecheng|chengji"
)
_OBJECT = re.compile(rf"(?:(?:{_OBJECTS})s?){{1,2}}")
_LEAD = re.compile(r"^(?:do|admin|ajax|batch|wp)")  # as in doDelete and admin_del_news
_SHOWS = re.compile("view|show|list|details?|get|download|history|log|results?")
# No English word starts like delxw or delmsg, and none but their own forms holds the longer verbs.
_DELETES = re.compile(
    r"del(?!l|t[ao]|ph|hi|v|ft|ma)[b-df-hj-np-tw-z][a-z]*"
    r"|[a-z]*(?:delete|remove|destroy|shanchu)(?![dsr]$|ed$|er$)[a-z]*"
)
_SIGNS_OUT = tuple(ACTIONS["sign out"].words.split())
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_a-zA-Z]+")
_LONGEST_NAME = 48
_LONGEST_LABEL = 60
# What may follow the verb of a command. 选课通知 and 报名须知 are the titles of notices.
_AFTER_A_VERB = re.compile(
    r"| (?:this|my|me|all|as|from|to (?:cart|basket|favou?rites))\b.*"
    rf"| (?:{_OBJECTS})s?\b.{{0,12}}"
    r"|(?!.?(?:通知|公告|须知|指南|说明|流程|办法|结果|名单|表))[\u3400-\u9fff]{1,3}"
)
_LABELS = {action: re.compile(ACTIONS[action].labels) for action in CHANGES}
_REMARK = re.compile(r"(?<=\w) ?[(\[（].*")  # as in "Log out (alice)"


class Verb(NamedTuple):
    """The action that a name in a URL or in a script speaks of."""

    action: str
    word: str
    # True for delete, delnews and deletePost. False for edit-distance, which may be a topic.
    is_plain: bool = True

    @property
    def may_be_noun(self) -> bool:
        return _ALSO_NOUNS.fullmatch(self.word) is not None


def verb_in(name: str) -> Verb | None:
    """Reads a name such as delete, sign_out, doDelete, user-delete or delnews, with no suffix."""
    words = [word.lower() for word in _WORD.findall(name)] if len(name) <= _LONGEST_NAME else []
    glued = "".join(words)
    if not glued.isascii():
        action = verb_of_label(glued)
        return Verb(action, glued) if action else None
    if glued in BY_WORD:
        return Verb(BY_WORD[glued], glued)
    if glued.endswith(_SIGNS_OUT):  # caslogout
        return Verb("sign out", glued)
    for whole in dict.fromkeys([glued, _LEAD.sub("", glued)]):
        for cut in range(len(whole) + 1):
            for verb, rest in (whole[:cut], whole[cut:]), (whole[cut:], whole[:cut]):
                is_compound = _ALSO_NOUNS.fullmatch(verb) and not whole.startswith(verb)  # dataset
                if BY_WORD.get(verb) not in CHANGES or (is_compound and len(words) == 1):
                    continue
                if not rest or _OBJECT.fullmatch(rest):
                    return Verb(BY_WORD[verb], whole)
    words = [word for word in words if not _LEAD.fullmatch(word)]
    if not 0 < len(words) <= 3:
        return None
    for word in words[0], words[-1], "".join(words[-2:]):
        action = "delete" if word in words and _DELETES.fullmatch(word) else BY_WORD.get(word, "")
        is_a_view = action != "delete" and any(map(_SHOWS.fullmatch, words))  # vote_list
        if action in CHANGES and not is_a_view:
            return Verb(action, word, is_plain=False)
    return None


def verb_of_label(text: str) -> str:
    """Returns one of `CHANGES` if a link's whole text is a command, as "Delete this page" and 退课
    are.
    """
    if len(text) > _LONGEST_LABEL:
        return ""
    text = re.sub(r"^\W+|\W+$", "", _REMARK.sub("", text.lower()))
    if text == "submit" or _ALSO_NOUNS.fullmatch(text):  # "Submit" sends any form at all
        return ""
    first = text.partition(" ")[0]
    for action, labels in _LABELS.items():
        if action == "sign out":
            if labels.fullmatch(text):
                return action
            continue
        found = labels.match(text)
        verb = first if BY_WORD.get(first) == action else found[0] if found else ""
        if verb and _AFTER_A_VERB.fullmatch(text, len(verb)):
            return action
    return ""
