"""The table of `-a` arguments. Most are rules, which are stored with their crawl.

The command line's reading and help, what each spider refuses, what may change in an unfinished
crawl, the dashboard's form and the manual's table all follow from it. To add a rule, add its row to
`Rules`, with a default that leaves stored crawls as they were, use it, and run scripts/doc-tables.
"""

import json
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields
from enum import Flag, auto
from typing import Any, Literal, Self

from netres.model.outcomes import PAGE_TYPES, Outcome

Kind = Literal["seeds", "phrases", "words", "pattern", "number", "choice", "flag", "name"]
Text = tuple[str, str]  # in English and in Chinese


class Spiders(Flag):
    """The kinds of built-in spider. A plain Scrapy spider takes every argument."""

    PAGES = auto()  # webpage and focused
    MIXED = auto()  # site and combined
    QUIZ = auto()
    COURSES = auto()  # pdf, doc and ppt
    IMPORT = auto()


@dataclass(frozen=True, slots=True)
class Argument:
    kind: Kind
    meaning: str  # as the manual gives it, in Markdown
    label: Text  # in the dashboard's form, as are the next four
    hint: Text | None = None
    example: str = ""
    group: Text | None = None  # the heading that it is folded under, or None to show it at once
    names: Mapping[str, Text] = field(default_factory=dict)  # of a "choice"'s values; "" is none
    among: tuple[str, ...] = ()  # what each of the "words" may be
    least: int = 0  # of a "number"
    spiders: Spiders = ~Spiders(0)  # those that take it
    # The rule may change in an unfinished crawl, whose URLs with this outcome are judged again.
    steers: Outcome | None = None
    shared: bool = False  # a user's spider may have an argument of its own by this name

    @property
    def choices(self) -> tuple[str, ...]:
        return self.among or tuple(filter(None, self.names))


def _rule(default: Any, *row: Any, **more: Any) -> Any:
    metadata = {"row": Argument(*row, **more)}
    return field(default=default, kw_only=default is not MISSING, metadata=metadata)


_CRAWLS = ~Spiders.IMPORT
_KEEP = ("What to keep", "保留哪些内容")
_FOLLOW = ("Which links to follow", "跟随哪些链接")
_FETCH = ("How to fetch", "如何抓取")


@dataclass(frozen=True, slots=True)
class Rules:
    """The arguments that are stored with a crawl. A row starts with the rule's default."""

    keywords: tuple[str, ...] = _rule(
        (),
        "phrases",
        "comma-separated, or a file. An item whose text has none is dropped; its links are "
        "still followed",
        label=("Keywords", "关键词"),
        hint=(
            "With commas between them. Only items that have one are kept.",
            "用逗号分隔。只保留含有其中之一的条目。",
        ),
        example="algorithm, 数据结构",
    )
    types: tuple[str, ...] = _rule(
        MISSING,
        "words",
        "any of `webpage,quiz,pdf,doc,ppt,image,video` (default: the first five)",
        label=("Types", "类型"),
        hint=(
            "What is stored. Pages are read for their links in any case.",
            "要保存的内容。无论如何选择，都会读取网页中的链接。",
        ),
        among=PAGE_TYPES,
        spiders=Spiders.MIXED | Spiders.IMPORT,
    )
    sites: tuple[str, ...] = _rule(
        (),
        "words",
        "built-in Q&A sites, or any of `mit,stanford,berkeley,buffalo`",
        label=("Built-in sites", "内置站点"),
        hint=(
            "Only these of them, with commas between. Empty: all.",
            "只抓取其中这些，用逗号分隔。留空则抓取全部。",
        ),
        spiders=Spiders.QUIZ | Spiders.COURSES | Spiders.IMPORT,
    )
    exclude: tuple[str, ...] = _rule(
        (),
        "phrases",
        "words that drop an item, given as `keywords` are",
        label=("Excluded words", "排除词"),
        hint=("An item that has one of them is dropped.", "含有其中之一的条目不予保留。"),
        group=_KEEP,
    )
    min_hits: int = _rule(
        1,
        "number",
        "how many times the keywords must occur, in all (default 1)",
        label=("Least hits", "最少命中次数"),
        hint=("How many times the keywords must occur, in all.", "关键词总共至少要出现几次。"),
        group=_KEEP,
        least=1,
    )
    match: str = _rule(
        "all",
        "choice",
        "where keywords count: `all` visible text (default), or the main `content`",
        label=("Where words count", "匹配范围"),
        names={
            "all": ("All visible text", "全部可见文字"),
            "content": ("The main content", "仅正文"),
        },
        group=_KEEP,
        shared=True,
    )
    tags: tuple[str, ...] = _rule(
        (),
        "words",
        "Stack Exchange tags",
        label=("Tags", "标签"),
        hint=("Stack Exchange tags, with commas between.", "Stack Exchange 的标签，用逗号分隔。"),
        group=_KEEP,
        spiders=Spiders.QUIZ | Spiders.IMPORT,
    )
    redundant: str = _rule(
        "skip",
        "choice",
        "`skip` (default) or `keep` [a site's machinery](content.md)",
        label=("Redundant pages", "冗余页面"),
        hint=(
            "A site's machinery, and other views of a page.",
            "站点的功能页，以及同一页面的其他视图。",
        ),
        names={"skip": ("Skip them", "跳过"), "keep": ("Keep them", "保留")},
        group=_KEEP,
        steers=Outcome.REDUNDANT,
        shared=True,
    )
    host_limit: int | None = _rule(
        None,
        "number",
        "at most this many items of one host, over all workers",
        label=("Items a host", "每个主机的上限"),
        hint=("At most this many from one host.", "每个主机最多收集这么多条目。"),
        group=_KEEP,
        least=1,
        steers=Outcome.DENIED,
        shared=True,
    )
    scope: str = _rule(
        "",
        "choice",
        "`prefix`, `host`, `domain` or `any`. Default `host`; `prefix` for `site` and the "
        "built-in courses",
        label=("Scope", "抓取范围"),
        hint=("How far from a seed links are followed.", "从种子出发，链接可以跟到多远。"),
        names={
            "prefix": ("Below the seed's path", "种子所在路径之下"),
            "host": ("The seed's host", "种子所在主机"),
            "domain": ("The seed's whole domain", "种子所在的整个域名"),
            "any": ("Anywhere", "不限"),
            "": ("The spider's default", "爬虫的默认范围"),
        },
        group=_FOLLOW,
        spiders=_CRAWLS,
    )
    offsite: str = _rule(
        "documents",
        "choice",
        "`documents` (default): a link out of scope is fetched, never walked, if its suffix or "
        "text says that it is a wanted file. `none`: never",
        label=("Outside the scope", "范围之外"),
        names={
            "documents": ("Take linked documents", "收集链接到的文档"),
            "none": ("Take nothing", "一律不收集"),
        },
        group=_FOLLOW,
        spiders=_CRAWLS,
    )
    depth: int | None = _rule(
        None,
        "number",
        "most links from a seed, by the shortest path",
        label=("Depth", "深度"),
        hint=("At most this many links from a seed.", "距种子最多几层链接。"),
        group=_FOLLOW,
        spiders=_CRAWLS,
    )
    explore: int = _rule(
        0,
        "number",
        "how many [hosts outside the scope](explore.md) to try (default 0)",
        label=("Hosts to explore", "探索的主机数"),
        hint=("How many hosts outside the scope to try.", "尝试多少个范围之外的主机。"),
        group=_FOLLOW,
        spiders=Spiders.QUIZ | Spiders.COURSES,
        shared=True,
    )
    allow: str = _rule(
        "",
        "pattern",
        "a regular expression that a URL must have. Seeds are exempt",
        label=("Allow", "允许"),
        hint=(
            "A regular expression. Only URLs that have it are fetched.",
            "正则表达式。只抓取与之匹配的网址。",
        ),
        group=_FOLLOW,
        example="/courses/",
        steers=Outcome.DENIED,
        shared=True,
    )
    deny: str = _rule(
        "",
        "pattern",
        "a regular expression that a URL must not have. It wins over `allow`, and seeds are exempt",
        label=("Deny", "屏蔽"),
        hint=(
            "A regular expression. URLs that have it are not fetched.",
            "正则表达式。不抓取与之匹配的网址。",
        ),
        group=_FOLLOW,
        example="/login|/tag/",
        steers=Outcome.DENIED,
        shared=True,
    )
    skip: tuple[str, ...] = _rule(
        (),
        "words",
        "URL suffixes never followed, in place of the default list of non-pages. `webpage` also"
        " skips aspx. A seed, a wanted type or a name such as `Node.js` is never skipped",
        label=("Skipped suffixes", "跳过的后缀"),
        hint=("Links that end in one of them are not followed.", "不跟随以这些后缀结尾的链接。"),
        group=_FOLLOW,
    )
    render: str = _rule(
        "never",
        "choice",
        "run pages' scripts [in a browser](browser.md): `never` (default), `auto` or `always`",
        label=("Run scripts", "运行脚本"),
        hint=(
            "In a browser. It needs `netres[browser]`.",
            "在浏览器中运行，需要安装 `netres[browser]`。",
        ),
        names={
            "never": ("Never", "从不"),
            "auto": ("For pages that are empty without", "仅当不运行脚本就没有内容时"),
            "always": ("Always", "总是"),
        },
        group=_FETCH,
        spiders=_CRAWLS,
        shared=True,
    )
    unpack: str = _rule(
        "",
        "choice",
        "`zip`: collect the documents inside [zip, rar, 7z and tar files](documents.md#zips)",
        label=("Packed files", "压缩包"),
        names={
            "": ("Leave them", "不处理"),
            "zip": (
                "Take the documents in zip, rar, 7z and tar files",
                "收集 zip、rar、7z 和 tar 中的文档",
            ),
        },
        group=_FETCH,
        spiders=Spiders.MIXED | Spiders.COURSES | Spiders.IMPORT,
        shared=True,
    )
    archive: str = _rule(
        "",
        "choice",
        "`wayback`: collect the seeds' sites from [the Wayback "
        "Machine](sources.md#the-wayback-machine)",
        label=("Fetch from", "抓取来源"),
        names={
            "": ("The live sites", "在线站点"),
            "wayback": ("The Wayback Machine", "Wayback Machine 存档"),
        },
        group=_FETCH,
        spiders=_CRAWLS,
        shared=True,
    )

    def dump(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def load(cls, text: str) -> Self:
        values = json.loads(text)
        return cls(**{k: tuple(v) if isinstance(v, list) else v for k, v in values.items()})  # type: ignore[arg-type]

    def differences(self, other: "Rules") -> list[str]:
        """Returns the rules that `other` does not share, each as the argument that gives it."""
        found = []
        for name in (one.name for one in fields(self)):
            mine, theirs = getattr(self, name), getattr(other, name)
            if isinstance(mine, tuple):
                if set(mine) != set(theirs):
                    found.append(f"{name}={','.join(mine[:8])}{',...' * (len(mine) > 8)}")
            elif mine != theirs:
                found.append(f"{name}={'' if mine is None else mine}")
        return found


RULES: dict[str, Argument] = {one.name: one.metadata["row"] for one in fields(Rules)}

# The others belong to one command.
ARGUMENTS = {
    "seeds": Argument(
        "seeds",
        "URLs separated by commas or spaces, or a file of them. A sitemap or a feed is a seed too",
        label=("Seeds", "种子"),
        hint=(
            "URLs to start from, one a line. A sitemap or a feed will do.",
            "起始网址，每行一个。也可以是站点地图或订阅源。",
        ),
        example="https://example.edu/courses/",
        spiders=_CRAWLS,
    ),
    **RULES,
    "limit": Argument(
        "number",
        "stop after this many items, over all workers. The same command again collects as many "
        "more",
        label=("Limit", "数量上限"),
        hint=("Stop after this many items.", "收集到这么多条目后停止。"),
        least=1,
    ),
    "crawl": Argument(
        "name",
        "the crawl's name (default: the spider's)",
        label=("Name", "名称"),
        hint=(
            "The name of a crawl that exists goes on with it.",
            "填写已有任务的名称，即继续该任务。",
        ),
    ),
    "refresh": Argument(
        "choice",
        "for a finished crawl: `due` (default), `all` or `none`",
        label=("An update asks for", "更新时重新请求"),
        hint=("For a crawl that has finished.", "适用于已完成的任务。"),
        names={
            "due": ("What is due", "到期的网址"),
            "all": ("Everything", "全部网址"),
            "none": ("Nothing", "不请求"),
        },
        group=_FETCH,
    ),
    "wait": Argument(
        "flag",
        "`1`: stay up and [take new seeds](cluster.md). Such a worker uses built-in sites only "
        "if `sites` names them",
        label=("Wait for seeds", "等待新种子"),
        hint=("The worker stays up when the queue is empty.", "队列为空时，工作进程不退出。"),
        group=_FETCH,
        spiders=_CRAWLS,
    ),
}


def refused_by(spiders: Spiders) -> tuple[str, ...]:
    return tuple(name for name, one in ARGUMENTS.items() if spiders not in one.spiders)
