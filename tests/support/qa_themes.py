"""Threads in the manner of many kinds of forum software, cut down to their structure.

In a post, «...» is written for the accepted answer only, and ‹...› for all other posts.
"""

# ruff: noqa: E501

import re
from typing import NamedTuple

TITLE = "Why does the linker not find my symbol?"
ASKED = "I built the library and linked it, but the symbol stays undefined. What have I missed?"
REPLIES = [
    "Put the library after the object files on the command line, since their order matters.",
    "Same here.",
    "Check with nm whether the archive really exports it, and look out for name mangling too.",
    "Thank you all, it works now and I have learned something about static archives.",
]
PEOPLE = ["asker", "Birch", "Cedar", "Dogwood", "Elm"]


class Theme(NamedTuple):
    post: str
    opening: str = ""  # if the question has markup of its own
    best: str = ""  # a box for the accepted answer, under the question
    moves: bool = False  # the accepted answer is in that box alone
    around: str = "<h1>{title}</h1>{opening}{best}{replies}"


_LINK = '<a href="/users/{who}">{who}</a>'
_KHOROS = """<div class="lia-linear-display-message-view"><div class="MessageView
 lia-message-view-forum-message lia-thread-reply lia-list-row-thread-solved «lia-accepted-solution»">
<div class="lia-quilt-column"><span class="UserName lia-user-name"><a
 href="/t5/user/viewprofilepage/user-id/{n}"><span>{who}</span></a></span>
<div class="lia-message-author-rank">Contributor</div></div>
<div class="lia-quilt-column"><div class="lia-message-subject"><h5>Re: {title}</h5></div>
<span class="DateTime"><span class="local-date">&lrm;{date}</span></span>
<div class="lia-message-body"><div class="lia-message-body-content"><p>{text}</p></div></div>
<span class="MessageKudosCount">2</span><a class="lia-button" href="/r/{n}">Reply</a>
</div></div></div>"""
_XENFORO = """<article class="message message--post «message--solution» js-post" id="js-post-{n}">
<div class="message-inner"><div class="message-cell message-cell--user"><section class="message-user">
<h4 class="message-name"><a href="/members/{who}.{n}/" class="username">{who}</a></h4>
<dl class="pairs"><dt>Joined</dt><dd>Jan 5, 2011</dd></dl></section></div>
<div class="message-cell message-cell--main"><header class="message-attribution">
<time class="u-dt" datetime="{date}">{date}</time></header><div class="message-content">
<div class="message-userContent"><article class="message-body js-selectToQuote">
<div class="bbWrapper">{text}</div></article></div>
<aside class="message-signature"><div class="bbWrapper">Sent from my desk</div></aside></div></div>
<div class="message-cell message-cell--vote">«<span class="solutionControl is-solution"
 title="Solution"><span class="u-srOnly">Solution</span></span>»</div></div></article>"""
_VANILLA = """<li class="Item ItemComment «QnA-Item-Accepted»" id="Comment_{n}"><div class="Comment">
<div class="Item-Header CommentHeader"><span class="Author"><a href="/profile/{who}"
 class="Username">{who}</a></span><div class="Meta CommentMeta"><time datetime="{date}">May 2024</time>
«<span class="MItem QnA-Box QnA-Accepted">Answer ✓</span>»</div></div>
<div class="Item-BodyWrap"><div class="Item-Body"><div class="Message userContent">{text}</div>
</div></div></div></li>"""
_PHPBB = """<div id="p{n}" class="post has-profile bg2"><div class="inner"><dl class="postprofile">
<dt><a href="./memberlist.php?mode=viewprofile&amp;u={n}" class="username">{who}</a></dt>
<dd class="profile-joined"><strong>Joined:</strong> Mon Jan 03, 2011 1:00 pm</dd></dl>
<div class="postbody"><div id="post_content{n}"><h3><a href="#p{n}">Re: {title}</a>MARK</h3>
<p class="author">by <strong><a href="./memberlist.php?u={n}" class="username">{who}</a></strong>
<time datetime="{date}">{date}</time></p><div class="content">{text}</div>
<div class="signature">Sent from my desk</div></div></div></div></div>"""
_ASKBOT = """<div id="js-post-{n}" class="js-post js-answer «js-accepted-answer»">
<div class="js-accept-answer-btn"></div><div class="js-accepted-answer-indicator"></div>
<div class="post-body"><p>{text}</p></div><div class="post-info">
<time datetime="{date}">{date}</time><a href="/users/{n}/{who}/">{who}</a></div></div>"""

THEMES = {
    "phpBB, a tick": Theme(
        _PHPBB.replace("MARK", '«<i class="icon fa-check-circle" title="Topic is solved"></i>»'),
        around='<div id="content"><h2 class="topic-title"><a href="./viewtopic.php?t=7">{title}</a>'
        "</h2>{opening}{replies}</div>",
    ),
    "phpBB, a word": Theme(_PHPBB.replace("MARK", '«<span class="solved">[SOLVED]</span>»')),
    "XenForo": Theme(_XENFORO),
    "XenForo, with a preview": Theme(
        _XENFORO,
        best=f"""<div class="solutionBlock"><div class="contentRow"><span class="solutionIcon"></span>
<h3 class="contentRow-header">Solution</h3><div class="contentRow-minor">{_LINK}
<time datetime="{{date}}">{{date}}</time></div><div class="bbWrapper">{{text}}</div>
<a href="#post-{{n}}">View full post</a></div></div>""",
    ),
    "vBulletin 3": Theme(
        """<table id="post{n}" class="tborder"><tr><td class="thead">{date}, 10:15 AM</td></tr>
<tr><td class="alt2"><a class="bigusername" href="member.php?u={n}">{who}</a>
<div class="smallfont">Join Date: Jan 2011</div></td><td class="alt1" id="td_post_{n}">
«<img src="tick.png" alt="Best Answer">»<div id="post_message_{n}">{text}</div></td></tr></table>"""
    ),
    "vBulletin 5": Theme(
        """<li class="b-post js-post «b-post--answer»" data-node-id="{n}"><div class="b-userinfo">
<div class="author"><a href="/member/{n}-{who}">{who}</a></div></div><div class="b-post__body">
<div class="b-post__timestamp"><time datetime="{date}">{date}</time></div>
«<div class="b-post__answer-label">Selected Answer</div>»<div class="b-post__content">
<div class="js-post__content-text restore">{text}</div></div></div></li>"""
    ),
    "Invision": Theme(
        """<article id="elComment_{n}" class="cPost ipsBox ipsComment «ipsComment_solved»">
<aside class="ipsComment_author cAuthorPane"><h3 class="cAuthorPane_author"><a
 href="/profile/{n}-{who}/">{who}</a></h3><a href="/profile/{n}/solutions/" title="9 solutions">9</a>
</aside><div class="ipsComment_content"><div class="ipsComment_meta">
«<ul class="ipsComment_badges"><li><strong class="ipsBadge"><i></i> Solution</strong></li></ul>»
Posted <time datetime="{date}">May 2</time></div><div class="cPost_contentWrap">
<div data-role="commentContent" class="ipsType_normal ipsType_richText"><p>{text}</p></div></div></div>
</article>""",
        around='<h1>{title}</h1><a href="#comment-1">Go to solution</a>{opening}{replies}',
    ),
    "Khoros": Theme(_KHOROS, best='<div class="lia-text">1 ACCEPTED SOLUTION</div>' + _KHOROS),
    "Flarum, drawn": Theme(
        """<div class="PostStream-item"><article class="CommentPost Post «Post--bestAnswer»"><div>
<header class="Post-header"><h3 class="PostUser-name"><a href="/u/{who}"><span class="username">{who}
</span></a></h3><time datetime="{date}">2 May</time></header><div class="Post-body"><p>{text}</p></div>
</div></article></div>"""
    ),
    "Askbot": Theme(_ASKBOT, opening=_ASKBOT.replace("js-answer", "js-question")),
    "NodeBB": Theme(
        """<li component="post" class="«isSolved»" data-pid="{n}"><div class="post-container">
<div class="post-header"><a href="/user/{who}">{who}</a><span class="timeago" title="{date}"></span>
</div><div class="content" component="post/content"><p>{text}</p></div></div></li>""",
        around='<div id="content"><h1>{title}</h1><span class="answered">Solved</span>'
        "<ul>{opening}{replies}</ul></div>",
    ),
    "bbPress": Theme(
        """<div id="post-{n}" class="bbp-reply-header"><div class="bbp-meta">
<span class="bbp-reply-post-date">{date} at 3:49 pm</span></div></div>
<div class="loop-item-{n} user-id-{n} post-{n} reply type-reply «best-answer»">
<div class="bbp-reply-author"><a href="/forums/users/{who}/" class="bbp-author-link">
<span class="bbp-author-name">{who}</span></a></div>
<div class="bbp-reply-content"><p>{text}</p></div></div>""",
        around='<h1>{title}</h1><ul><li class="bbp-header"><div class="bbp-reply-author">Author</div>'
        '<div class="bbp-reply-content">Posts</div></li><li class="bbp-body">{opening}{replies}</li></ul>',
    ),
    "MyBB": Theme(
        """<div class="post" id="post_{n}"><div class="post_author"><span class="largetext">
<a href="user-{n}.html">{who}</a></span><div class="author_statistics">Best Answers: 3</div></div>
<div class="post_content"><div class="post_head"><span class="post_date">{date}, 09:00 AM</span>
«<span class="ba">This post has been marked as the best answer.</span>»</div>
<div class="post_body scaleimages" id="pid_{n}">{text}</div></div></div>""",
        around='<table><tr><td class="thead"><strong>{title}</strong></td></tr>'
        '<tr><td id="posts_container">{opening}{replies}</td></tr></table>',
    ),
    "SMF": Theme(
        """<div class="windowbg «best_answer»" id="msg{n}"><div class="post_wrapper"><div class="poster">
<h4><a href="index.php?action=profile;u={n}">{who}</a></h4></div><div class="postarea">
<div class="keyinfo"><h5><a href="index.php?msg={n}">Re: {title}</a></h5>
<div class="smalltext">on: {date}, 09:00:00 AM</div></div>
<div class="post"><div class="inner" id="msg_{n}">{text}</div></div></div></div></div>"""
    ),
    "Vanilla": Theme(
        _VANILLA,
        opening="""<div class="Item ItemDiscussion"><div class="Discussion"><div class="Item-Header">
<a href="/profile/{who}" class="Username">{who}</a><time datetime="{date}">May 2024</time></div>
<div class="Item-Body"><div class="Message userContent">{text}</div></div></div></div>""",
        best=f'<div class="DataBox"><h2>Best Answer</h2><ul class="MessageList">{_VANILLA}</ul></div>',
        moves=True,
    ),
    "wpForo": Theme(
        """<div id="post-{n}" class="post-wrap"><div class="wpforo-post"><div class="wpf-left">
<div class="wpf-toggle-answer «wpf-toggle-answered»‹wpf-toggle-not-answer›">«<i title="Accepted answer">
</i>»</div></div><div class="wpf-right"><div class="wpforo-post-content"><p>{text}</p></div>
<div class="wpforo-post-author"><a href="/participant/{who}/">{who}</a>
<span class="wpforo-post-date">{date}</span></div></div></div></div>"""
    ),
    "a Stack Overflow clone": Theme(
        f"""<div class="answer «accepted»" id="a{{n}}"><span class="score">3</span>
<span class="accepted-mark ‹d-none›" title="Accepted answer"></span><div class="markdown">{{text}}</div>
<div class="byline">{_LINK} <time>{{date}}</time></div><ul class="comments">
<li class="comment"><span class="comment-text">Nice</span> <a href="/users/x">Fir</a></li></ul></div>""",
        opening=f"""<div class="question"><div class="question-body">{{text}}</div>
<div class="byline">{_LINK} <time>{{date}}</time></div></div>""",
    ),
    "a help centre": Theme(
        f"""<li class="comment"><div class="comment-meta">{_LINK}<time>{{date}}</time></div>
«<span class="badge">Marked as answer by asker</span>»‹<button>Mark as answer</button>›
<section class="comment-body">{{text}}</section></li>""",
        opening=f"""<article class="post"><div class="post-meta">{_LINK}<time>{{date}}</time></div>
<section class="post-body">{{text}}</section></article>""",
    ),
    "utility classes": Theme(
        """<div class="rounded border p-4"><div class="flex gap-2"><a href="/@{who}">{who}</a>
<span class="text-xs">{date}</span>«<span class="bg-green-100 px-2">✓ Best answer</span>»</div>
<div class="mt-2 leading-6"><p>{text}</p></div></div>"""
    ),
    "问答, a seal": Theme(
        """<li class="jieda-item"><div class="detail-about"><a href="/u/{n}"><cite>{who}</cite></a>
<span>{date}</span>«<i class="iconfont icon-caina" title="最佳答案"></i>»</div>
<div class="detail-body jieda-body">{text}</div>‹<span class="jieda-accept">采纳</span>›</li>""",
        opening="""<div class="detail-about"><a href="/u/{n}"><cite>{who}</cite></a><span>{date}</span>
</div><div class="detail-body photos">{text}</div>""",
    ),
    "问答, a box": Theme(
        """<div class="other-item"><div class="other-con">{text}</div>
<p class="info">回答者：<a href="/user/{n}">{who}</a> {date}</p></div>""",
        opening="""<div class="ask-main"><div class="ask-con">{text}</div>
<p class="info">提问者：<a href="/user/{n}">{who}</a> {date}</p></div>""",
        best="""<div class="box"><h2 class="hd">满意答案</h2><div class="good-con">{text}</div>
<p class="info">回答者：<a href="/user/{n}">{who}</a> {date}</p></div>""",
        moves=True,
    ),
    "问答, a line": Theme(
        """<div class="answer-item"><div class="user-info"><a class="name" href="/people/{n}">{who}</a>
<span class="time">{date} 10:00</span></div><div class="answer-content"><p>{text}</p>
«<div class="adopt-tip">本回答被题主选为最佳回答 , 对您是否有帮助呢?</div>»</div></div>""",
        opening="""<div class="question-box"><div class="user-info"><a class="name"
 href="/people/{n}">{who}</a><span class="time">{date} 09:00</span></div>
<div class="question-content">{text}</div></div>""",
    ),
    "论坛, tables": Theme(
        """<table><tr><td class="postauthor"><a href="space-uid-{n}.html">{who}</a></td>
<td class="postcontent"><div class="postinfo">发表于 {date} 10:00 «<font color="red">已采纳</font>»</div>
<div class="t_msgfont" id="postmessage_{n}">{text}</div></td></tr></table>"""
    ),
}


def post(template, number, text, accepted=False):
    kept, dropped = ("«»", "‹›") if accepted else ("‹›", "«»")
    template = re.sub(f"{dropped[0]}.*?{dropped[1]}|[{kept}]", "", template, flags=re.S)
    who, date = PEOPLE[number % len(PEOPLE)], f"2024-05-{number + 10}"
    return template.format(n=number + 100, who=who, date=date, text=text, title=TITLE)


def thread(theme, replies=REPLIES, accepted=None, first=1, more=""):
    """`accepted` is an index into `replies`. With `first` over 1 it is a later page."""
    posts = [
        post(theme.post, first + index, text, index == accepted)
        for index, text in enumerate(replies)
        if not (theme.moves and index == accepted)
    ]
    has_box = accepted is not None
    body = theme.around.format(
        title=TITLE,
        opening=post(theme.opening or theme.post, 0, ASKED) if first == 1 else "",
        best=post(theme.best, first + accepted, replies[accepted], True) if has_box else "",
        replies="".join(posts),
    )
    return (
        f"<!doctype html><meta charset=utf-8><title>{TITLE} - Builders</title>"
        f'<nav><a href="/">Builders</a><a href="/solved">Solved</a></nav><main>{body}{more}</main>'
        "<footer>All posts belong to their authors.</footer>"
    )


def shown_answers(expected):
    """The index of the saved pages counts NodeBB's answers in its markup, which has 2 of its 6."""
    counts = expected["answers"], expected.get("jsonld_answerCount")
    return 6 if counts == (2, 6) else counts[0]
