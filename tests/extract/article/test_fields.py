"""A page's headline, author, date and language, and null where it does not say."""

import json

import pytest

from netres.extract.article import read_article
from tests.support.articles import PROSE, templated


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def read(byline="", head="", after="", url=""):
    return read_article(templated(f"<h1>Balancing trees</h1>{byline}{PROSE}{after}", head), url)


@pytest.mark.parametrize(
    ("title", "content", "headline"),
    [
        ("Trees | Example Press", "<h1>Why trees need balance</h1>", "Why trees need balance"),
        ("Example Press", '<div class="title">Balancing trees</div>', "Balancing trees"),
        ("Balancing trees | Example Press", "", "Balancing trees"),
        ("期末考试安排_教务处_示例大学", "", "期末考试安排"),
        ("Red-black trees", "", "Red-black trees"),
        ("Balancing trees", "<h1><span>Solved</span> Balancing trees</h1>", "Balancing trees"),
        ("Balancing trees", '<h1><a href="/">Example Press</a></h1>', "Balancing trees"),
        ("Notes", '<h1>第1讲 <a href="/w?action=edit">edit</a></h1>', "第1讲"),
        ("Notes", "<h1>Crate trees <button>Copy item path</button></h1>", "Crate trees"),
        ("Issue 1: Trees lose keys - Tracker", "<h1>Issue1</h1>", "Issue 1: Trees lose keys"),
        (
            "Help - Why trees?",
            '<h1><span class="label">Help</span> Why do trees lean?</h1>',
            "Why do trees lean?",
        ),
        ("git-commit | Git", "<h2>Synopsis</h2>", "git-commit"),
        ("Ownership - The Book", "<h1>The Book</h1><h2>Ownership</h2>", "Ownership"),
        (
            "新闻动态--示例学会",
            "<h3>首页 - 新闻动态</h3><h5>学术年会在重庆举行</h5><p>发布时间：2019-05-18</p>",
            "学术年会在重庆举行",
        ),
        ("示例大学", "<div><b>关于期末考试的通知</b></div><p>作者：李明</p>", "关于期末考试的通知"),
        (
            "Ownership - The Book of Programming",
            '<h1 class="title">The Book of Programming</h1><h2>Ownership</h2>',
            "Ownership",
        ),
        ("Untitled Document", "", None),
        ("", "", None),
    ],
)
def test_headline(title, content, headline):
    assert read_article(templated(content + PROSE, title=title)).headline == headline


@pytest.mark.parametrize(
    ("heading", "headline"),
    [("Build it all, your way", "Hosted databases"), ("Lecture 3: How to sort",) * 2],
)
def test_a_slogan_is_no_headline(heading, headline):
    head = meta("og:title", "Hosted databases")
    page = templated(f"<h1>{heading}</h1>{PROSE}", head, "Hosted databases | Example Press")
    assert read_article(page).headline == headline


def test_a_heading_that_repeats_the_title_loses_the_name_of_the_site():
    title = "Balancing trees | Example Press"
    page = templated(f"<h1>{title}</h1>{PROSE}", meta("og:site_name", "Example Press"), title)
    assert read_article(page).headline == "Balancing trees"


GRAPH = [{"@type": "Article", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ann Lee"}]


@pytest.mark.parametrize(
    ("parts", "author"),
    [
        ({"head": json_ld({"@graph": GRAPH})}, "Ann Lee"),
        ({"head": json_ld({"@type": "Article", "author": ["Ann Lee", "Bo Wu"]})}, "Ann Lee; Bo Wu"),
        (
            {"head": json_ld({"@type": "Article", "author": "Ann Lee"}).replace("}", ",}")},
            "Ann Lee",
        ),
        (
            {
                "head": json_ld(
                    {"@type": "WebSite", "hasPart": {"@type": "Article", "author": "Bo Wu"}}
                )
            },
            None,
        ),
        ({"head": meta("author", "Ann Lee")}, "Ann Lee"),
        ({"byline": "<p>By Ann Lee on May 6, 2024</p>"}, "Ann Lee"),
        ({"byline": "<p><b>By</b><b>Ann Lee</b><i>May 6, 2024</i></p>"}, "Ann Lee"),
        ({"byline": '<p><a href="/authors/ann">Ann Lee</a></p>'}, "Ann Lee"),
        ({"byline": "<p>来源：教务处 作者：李明 点击：52</p>"}, "李明"),
        ({"after": "<h4>Author</h4><p>Ann Lee</p>"}, "Ann Lee"),
        ({"byline": "<p>本报记者 李明 王芳</p>"}, "李明; 王芳"),
        ({"after": "<p>这就是英雄的城。（评论员 罗明）</p>"}, "罗明"),
        ({"byline": "<p>作者：Ann Lee (李 安)</p>"}, "Ann Lee (李 安)"),
        ({"byline": '<p class="author">Ann Lee (李 <b>安</b>)</p>'}, "Ann Lee (李 安)"),
        ({"byline": '<p class="author">Ann\n  Lee</p>'}, "Ann Lee"),
        ({"byline": "<p>By Ann Lee (李 安)</p>"}, "Ann Lee (李 安)"),
        ({"byline": "<p>护士在献血。示例社记者 李明 摄</p>"}, None),
        (
            {"head": meta("author", "王芳"), "byline": "<p>责任编辑：王芳</p><p>记者 李明</p>"},
            "李明",
        ),
        ({"byline": "<p>记者 李明/摄</p>"}, None),
        ({"byline": "<p>记者 李明/摄 文/王芳</p>"}, "王芳"),
        ({"byline": "<p>文/王芳 图/李明</p>"}, "王芳"),
        ({"byline": "<p>记者 王芳/文 李明/摄</p>"}, "王芳"),
        ({"head": meta("author", "赵宏图/王芳")}, "赵宏图/王芳"),
        ({"byline": "<p>作者：图雅</p>"}, "图雅"),
        ({"byline": '<p class="byline">Photo by Ann Lee</p>'}, None),
        ({"byline": '<p class="byline">Photograph: Ann Lee/Agency</p>'}, None),
        ({"byline": "<p>By Ann Lee, photos by Bo Li</p>"}, "Ann Lee"),
        ({"byline": "<p>Story and photos by Ann Lee</p>"}, "Ann Lee"),
        ({"byline": "<p>摄影记者 李明</p>"}, None),
        ({"byline": '<figure>Photo: <a class="author">Ann Lee</a></figure>'}, None),
        ({}, None),
        ({"byline": "<p>作者： 来源：教务处</p>"}, None),
        ({"byline": "<p>By admin</p>"}, None),
        ({"byline": "<p>By the end of the week you will know it.</p>"}, None),
        ({"byline": "<p>By Friday, hand in your answers.</p>"}, None),
        ({"byline": '<p class="byline">May 6, 2024</p>'}, None),
        ({"head": meta("generator", "Boardware 3") + meta("author", "Boardware Team")}, None),
        ({"head": json_ld({"@type": "Article", "author": [None, 3, {"name": []}]})}, None),
    ],
)
def test_author(parts, author):
    assert read(**parts).author == author


NEWS = "".join(f'<li><a href="/{n}">Another story</a> 2024-05-0{n}</li>' for n in range(1, 7))


@pytest.mark.parametrize(
    ("parts", "published"),
    [
        (
            {"head": json_ld({"@type": "Article", "datePublished": "2024-05-06T07:08:09+0800"})},
            "2024-05-06T07:08:09+08:00",
        ),
        ({"head": meta("PubDate", "2024-05-06 07:08")}, "2024-05-06T07:08:00"),
        ({"byline": '<time datetime="2024-05-06">Monday</time>'}, "2024-05-06"),
        ({"byline": "<p>Updated June 1, 2024</p><p>6th May 2024</p>"}, "2024-05-06"),
        ({"byline": "<p>By: ann on May 6, 2024, 6:59 p.m.</p>"}, "2024-05-06T18:59:00"),
        ({"byline": "<p>Updated June 1, 2024</p>"}, "2024-06-01"),
        ({"byline": "<p>发布时间：2024年5月6日 14:30</p>"}, "2024-05-06T14:30:00"),
        ({"byline": "<p>Posted</p><p>1715000000</p>"}, None),
        ({"byline": "<p>25/04/2024</p>"}, "2024-04-25"),
        ({"after": "<h4>Published</h4><p>May 6, 2024</p>"}, "2024-05-06"),
        ({"after": "<p>教务处</p><p>2024年5月6日</p>"}, "2024-05-06"),
        ({"url": "http://example.edu/2024/05/06/trees"}, "2024-05-06"),
        ({}, None),
        ({"byline": "<p>03/04/2024</p>"}, None),
        ({"byline": "<p>3 days ago</p>"}, None),
        ({"byline": "<p>1975年1月28日</p>"}, None),
        ({"byline": "<p>1998年1月28日</p><p>她1998年1月28日出生于成都。</p>"}, None),
        ({"after": "<p>教务处</p><p>２０２４年３月５日</p>"}, "2024-03-05"),
        ({"byline": "<p>发布：２０２４－０３－０５</p>"}, "2024-03-05"),
        ({"byline": "<dl><dt>Born<dd>May 6, 2001</dl>"}, None),
        ({"byline": "<p>考试定于二〇二四年三月五日</p>"}, None),
        ({"byline": "<p>Deadline: May 6, 2024</p>"}, None),
        ({"byline": "<p>讲座时间：2024年5月6日</p>"}, None),
        ({"byline": "<p>The bridge was opened on May 6, 1937.</p>"}, None),
        ({"byline": f"<ul>{NEWS}</ul>"}, None),
        ({"head": meta("date", "2024-02-30")}, None),
        ({"head": meta("date", "1970-01-01T00:00:00Z")}, None),
    ],
)
def test_published(parts, published):
    assert read(**parts).published == published


def test_a_sentence_gives_no_author_and_a_question_no_date():
    lines = (
        "<p>By clicking on the icon in the toolbox,</p><p>What is a month before 2001-03-31?</p>"
    )
    found = read_article(templated(f"<h1>Balancing trees</h1>{lines}{PROSE}"))
    assert (found.author, found.published) == (None, None)


def test_the_first_of_several_numbered_sections_is_no_headline():
    content = f"<h1>1. Overview</h1>{PROSE}<h1>2. Limits</h1>{PROSE}"
    assert read_article(templated(content, title="INSERT")).headline == "INSERT"
