"""A floor for the learned model, on made-up pages whose surroundings look like content."""

import json
from importlib.resources import files
from statistics import mean
from typing import NamedTuple

import numpy as np
import pytest

from benchmarks.main_text_data import f1
from netres.extract.article import model, read_article
from netres.html.dom import parse_body, text_of
from tests.support.articles import PARAGRAPHS


class Site(NamedTuple):
    title: str
    paragraphs: list[str]
    replies: list[str]
    teasers: list[str]
    about: str
    menu: list[str]
    related: str
    comments: str
    joined: str
    footer: str


ENGLISH = Site(
    "Balancing trees",
    PARAGRAPHS,
    [
        "Thanks for writing this up. I had the same trouble last term and never found out why.",
        "Have you tried a skip list? It is easier to get right, and just as quick in practice.",
        "That fixed it.",
    ],
    [
        "Hash tables trade order for speed, and a poor hash function gives that speed back.",
        "Our new building opens in May, with room for two hundred students and a roof garden.",
        "Ten tips from last year's graduates on finding a summer job in a small company.",
    ],
    "Example Press is an independent publisher. "
    "Subscribe to our newsletter and follow us for more.",
    ["Home", "Admissions", "Research", "People", "News", "Contact"],
    "Related posts",
    "3 comments",
    "Joined: Mar 2016 Posts: 214",
    "Copyright 2019 Example Press. All rights reserved. Call us on 555 0100.",
)
CHINESE = Site(
    "平衡二叉树的旋转",
    [
        "二叉查找树按顺序保存关键字，每比较一次就能排除一半的结点，但前提是这棵树保持平衡。",
        "如果按从小到大的顺序插入，每个新结点都挂在上一个结点的右边，整棵树就退化成了链表。",
        "旋转把一个孩子提到父结点之上，而不改变关键字的次序。插入之后，最多两次旋转就能恢复平衡。",
        "红黑树允许树稍高一些，以换取更少的旋转，所以多数标准库用它来实现有序的集合。",
    ],
    [
        "感谢分享，上学期我也遇到了同样的问题，一直没有弄明白。",
        "可以试试跳表，写起来容易得多，实际速度也差不多。",
        "已经解决了。",
    ],
    [
        "散列表用次序换取速度，而不好的散列函数会让速度丧失殆尽。",
        "学院新楼将于五月启用，可容纳两百名学生，楼顶还有花园。",
        "去年的毕业生总结了十条在小公司寻找暑期实习的经验。",
    ],
    "示例学院创办于一九五八年。欢迎关注我们的公众号，获取更多精彩内容。",
    ["首页", "学院概况", "师资队伍", "科学研究", "招生就业", "联系我们"],
    "相关推荐",
    "网友评论",
    "注册时间 2016-3-1 积分 214",
    "版权所有 示例学院 地址：示例路1号 邮编：100000",
)


def tags(tag, texts):
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def story(site, box):
    body = tags("p", site.paragraphs)
    replies = "".join(
        box("comment", f"<b>user{n}</b><p>{one}</p>") for n, one in enumerate(site.replies)
    )
    return box("entry-content", body) + box("comments", f"<h3>{site.comments}</h3>{replies}"), body


def notice(site, box):
    body = f"<p>{site.paragraphs[0]}</p>"
    return box("date", "2024-05-06") + box("text", body) + box("author-bio", site.about), body


def manual(site, box):
    first, second, *_ = site.paragraphs
    rows = "".join(f"<tr><td>{n}<td>{2**n - 1}" for n in range(1, 5))
    code = "<pre>tree.insert(7)\ntree.rotate()</pre>"
    body = f"<p>{first}</p>{code}<table>{rows}</table><p>{second}</p>"
    return box("section", body), body


def thread(site, box):
    texts = [site.paragraphs[1], *site.replies, site.paragraphs[2]]
    posts = (
        box("userinfo", f"<a href=/u/{n}>user{n}</a><p>{site.joined}</p>")
        + box("date", f"2024-05-0{n + 1} 10:00")
        + box("message", text)
        + box("signature", site.teasers[n % 2])
        for n, text in enumerate(texts)
    )
    return "".join(box("post", post) for post in posts), tags("p", texts)


def page(site, kind, is_named, teasers_first):
    """Returns a page and its main text. Where names say nothing, only the shape is left."""

    def box(name, inner):
        return f'<div class="{name if is_named else f"c{sum(name.encode())}"}">{inner}</div>'

    content, wanted = kind(site, box)
    menu = tags("li", (f"<a href=/{n}>{name}</a>" for n, name in enumerate(site.menu)))
    teasers = "".join(
        box("card", f"<h4><a href=/t/{n}>{text[:14]}</a></h4><p>{text}</p>")
        for n, text in enumerate(site.teasers)
    )
    columns = [
        box("main", box("title", f"<h1>{site.title}</h1>") + content),
        box(
            "sidebar",
            box("widget", f"<p>{site.about}</p>")
            + box("related", f"<h3>{site.related}</h3>{teasers}"),
        ),
    ]
    parts = (
        box("header", box("menu", f"<ul>{menu}</ul>")),
        box("wrapper", "".join(columns[::-1] if teasers_first else columns)),
        box("footer", f"<p>{site.footer}</p>"),
    )
    return f"<title>{site.title}</title>{''.join(parts)}", text_of(parse_body(wanted))


# F1 on a page whose class names say what each part is, and on one whose names are opaque. Each
# floor is 0.02 under what the model scores.
FLOORS = [
    (ENGLISH, story, 0.82, 0.82),
    (ENGLISH, notice, 0.98, 0.48),
    (ENGLISH, manual, 0.98, 0.83),
    (ENGLISH, thread, 0.96, 0.66),
    (CHINESE, story, 0.83, 0.82),
    (CHINESE, notice, 0.98, 0.41),
    (CHINESE, manual, 0.98, 0.90),
    (CHINESE, thread, 0.91, 0.64),
]


def shortfalls():
    found = []
    for site, kind, *floors in FLOORS:
        for is_named, floor in zip((True, False), floors, strict=True):
            pages = (page(site, kind, is_named, first) for first in (True, False))
            texts = ((read_article(html).text, wanted) for html, wanted in pages)
            score = mean(f1(text.replace(site.title, ""), wanted) for text, wanted in texts)
            if score < floor:
                found.append((site.title, kind.__name__, is_named, score))
    return found


def test_main_text_is_above_its_floors():
    assert shortfalls() == []


@pytest.mark.parametrize("missing", ["trees", "network", "vocabulary", "every other tree and unit"])
def test_half_a_model_is_below_a_floor(monkeypatch, missing):
    """After training again, set FLOORS anew. This shows that they still catch a loss."""
    stored = json.loads(files(model.__package__).joinpath("model.json").read_bytes())
    weights, forest, network = model._model()
    if missing == "trees":
        forest = network
    elif missing == "network":
        network = forest
    elif missing == "vocabulary":
        weights = np.zeros_like(weights)
    else:
        layers = {name: values[::2] for name, values in stored["network"].items()}
        forest, network = model.Forest(stored["trees"][::2]), model.Network(layers)
    monkeypatch.setattr(model, "_model", lambda: (weights, forest, network))
    assert shortfalls()


def test_the_trees_are_asked_only_where_the_network_is_in_doubt():
    _, forest, network = model._model()
    features = np.random.default_rng(0).random((165, 2000), np.float32) ** 8 * 5
    first, second = network.log_odds(features), forest.log_odds(features)
    is_sure = abs(first) >= 3
    assert 0 < is_sure.sum() < len(is_sure)
    both = 1 / (1 + np.exp(-np.array([first, np.where(is_sure, first, second)])))
    assert model.mean_chances(features, forest, network) == pytest.approx(both.mean(0), abs=1e-4)
