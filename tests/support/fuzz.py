"""Feeds the project's own parsers and regular expressions mutated and repetitive input.

A finding is an exception that the parser does not promise, or more CPU time than a cap. Each target
runs in a process of its own. tests/test_fuzz.py runs a little of it, benchmarks/fuzz.py a lot.
"""

import gzip
import io
import multiprocessing
import random
import re
import resource
import signal
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from re import _parser
from xml.etree.ElementTree import ParseError, fromstring

from netres.errors import NetresError
from netres.extract.article import read_article
from netres.extract.documents import TooLarge
from netres.extract.documents.flows.read import read_office
from netres.extract.documents.formulas.eq import eq_tex, eq_words
from netres.extract.documents.formulas.mtef import mtef_tex
from netres.extract.documents.formulas.omml import omml_tex
from netres.extract.documents.rtf import read_rtf
from netres.html.dates import iso_date
from netres.html.mathml import mathml_tex
from netres.html.page import read_page
from netres.html.tex import UnreadFormula
from netres.links.commands import command_in
from netres.links.robots import read_robots
from netres.links.sitemaps import read_sitemap
from netres.lists import read_seeds, read_words
from netres.model.header_times import http_date, retry_after
from netres.model.urls import parse
from netres.policies.content.marks import marks_of
from netres.policies.content.reading import read_closely
from netres.policies.logins.cookie_file import read_cookie_file
from netres.policies.logins.cookie_jar import read_set_cookie
from netres.profiles import load_profiles
from netres.sources.warc.packing import GZIP
from netres.sources.warc.records import Damage, Records, WarcFile
from tests.support import office
from tests.support.process import ROOT

URL = parse("http://a.example/list/index.html")
_MOST_MEMORY = 4 << 30
_ODD = [
    b"\0",
    b"\xff",
    b"-",
    b"9" * 5000,
    b"\n",
    b"\r",
    b" ",
    b"\t",
    *map(str.encode, "²٣年\u2028\\\"'"),
]


def _page(data):
    page = read_page(data, URL)
    for url in (*page.links, *page.guessed_links)[:200]:
        page.caution(url), page.link_context(url)
    return page.refresh, page.is_shell, page.is_login_form(), page.is_firewall_challenge


def _script(data):
    _page(b"<a href=x class=b onclick=go(1)>x</a><script>location.href = x;" + data + b"</script>")


def _in_a_file(read, refusal, data):
    with tempfile.NamedTemporaryFile() as file, suppress(refusal):
        file.write(data)
        file.flush()
        read(file.name)


def _rtf(data):
    _in_a_file(lambda name: read_rtf(Path(name)), TooLarge, b"{\\rtf1" + data)


def _formula(data):
    """The first byte says which kind of formula follows."""
    text = data[1:].decode(errors="replace")
    with suppress(UnreadFormula, ParseError):
        match data[:1]:
            case b"q":
                eq_words(text), eq_tex(text)
            case b"o":
                omml_tex(fromstring(text))
            case b"m":
                mathml_tex(fromstring(text))
            case _:
                mtef_tex(data)


def _office(suffix, pack, data):
    """These readers may fail, since the plain text then serves, but must not run away."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(pack(data))
        file.flush()
        try:
            read_office(Path(file.name), suffix, "", 0)
        except MemoryError:
            raise
        except Exception:
            return


def _overwritten(name, data):
    """Returns a saved file with `data` written over it, at places that `data` decides."""
    rng, whole = random.Random(data), bytearray(office.saved(name))
    used = [at for at in range(512, len(whole), 16) if len(set(whole[at : at + 16])) > 3]
    for _ in range(20):
        at, piece = rng.choice(used) + rng.randrange(12), rng.choice([data[:2], b"\xff" * 4, b"\0"])
        whole[at : at + len(piece)] = piece
    return whole


def _part(name, part):
    """Returns the target that mutates one XML part of a saved file."""
    pack = partial(office.with_part, name, part)
    return partial(_office, name.rpartition(".")[2], pack), [office.part(name, part)]


def _warc(data):
    def opened(offset):
        file = io.BytesIO(data)
        file.seek(offset)
        return file

    packing = GZIP if data.startswith(GZIP.magic) else None
    records = Records(WarcFile("a.warc", len(data), opened, packing))
    while True:
        with suppress(Damage):
            return [record.read() for record in records]
        if not records.recover():
            return None


def _header(data):
    text = data.decode("latin-1")
    return read_set_cookie(text, URL), http_date(text), retry_after(text, text)


def _link(data):
    path, _, label = data.decode(errors="replace").partition("|")
    if url := parse(f"http://a.example/{path[:2000]}"):
        command_in(url, label[:300], is_guess=True)


def _dates(data):
    text = data.decode(errors="replace")
    iso_date(text)
    read_article(f"<h1>News</h1><p class=meta>{text}</p><time datetime='{text}'></time><p>Text.")


def _article(data):
    page = read_page(data, URL)
    read_article(page.html, URL.href)
    marks_of(page.blocks)
    read_closely(page, "intro")
    _profiles().read(page)


@cache
def _profiles():
    return load_profiles("spiders.profiles")


_RECORD = b"WARC/1.0\r\nWARC-Type: response\r\n more\r\nContent-Length: 4\r\n\r\nbody\r\n\r\n"
_SCRIPTS = [
    "window.parent.frames[0].main.location.href = a = b = 'p' + (n + 1) + '.html';",
    "var n = 9; n = n + n; s = 'x<a href=' + n + '>'; s += s; s; document.write(s); open(s + n);",
    "for (var i = 1; i <= 500; i++) { i; i + i; open('l?p=' + i + `/${i}`) } x ? y : z && w;",
    "function go(a, b) { if (confirm('?')) location = '/x?a=b&f=' + a + '.pdf' } go(1); go(go);",
    "s = '} a b c'; eval(s); setTimeout(() => f(/a[/]b/g, \"\\u8bfe\"), 5); /* c */ // d\n",
    "f = function () {}; createPageHTML(4, 0, 'index', 'html', f); $('.b').click(f).on('a', '#b');",
]
_PAGES = [
    "<base href=/a/><h2>Plan</h2><table><tr onclick=\"open('a.pdf')\"><td rowspan=2><a href=b "
    "data-confirm=x class='c d'><img alt=e></table><meta http-equiv=refresh content='0; url=f'>",
    "<form action=l><select name=y onchange='location=this.value'><option value=1.htm>x</select>"
    "<input type=radio name=t value=1><button>Go</button></form><iframe src='/view?f=/a.pdf'/>",
]
# For each parser: how to call it, and well-formed input to start from.
TARGETS = {
    "scripts": (_script, _SCRIPTS),
    "pages": (_page, _PAGES),
    "articles": (
        _article,
        [
            "<title>Trees - 树_a | Site</title><meta name=author content='By Ann, Bo'>"
            "<h1>Trees</h1><p class=byline>By Ann Lee on 1 May 2024 作者：李明</p>"
            "<p>One sentence. 第二句。<pre>x</pre>",
            "<h1>Q</h1><div class='post p1' id=p1><a class=author href=/u/1>ann</a><time>2024-03-01"
            "</time><div class=content>Why?</div></div><div class='post accepted-answer' id=p2>"
            "<a class=author href=/u/2>bo</a><div class=content>So.</div> 3 votes</div>",
        ],
    ),
    "links": (
        _link,
        ["admin/newsDel/id/3.html;s?r=post/delete&a=del_x&id=1#/a|[Delete all (3)]"],
    ),
    "rtf": (
        _rtf,
        [
            r"\ansicpg936\deff0{\fonttbl{\f0\fcharset134 a;}}{\info{\title T}{\creatim\yr2020\mo1"
            r"\dy2\hr3\min4}\nofpages2}\uc1\u35838?\'bf\'ce\fs40 Text\par{\*\x y}\bin2 ab\tab}"
        ],
    ),
    "formulas": (
        _formula,
        [
            *office.EQUATIONS.values(),
            "q" + r"\f(1,\r(3,x))+\b\lc\{(\a\co2(a,b))\o(AB,\s\up6(→))\i\su(1,n,i)\x\to(z)",
            "o<oMath><sSup><e><d><e><r><t>x</t></r></e></d></e><sup><r>2</r></sup></sSup></oMath>",
            "m<math><msup><mfrac><mi>a</mi><mn>1</mn></mfrac><mo>′</mo></msup><mtable/></math>",
        ],
    ),
    "doc": (partial(_office, "doc", partial(_overwritten, "quiz.doc")), ["a b c d e f"]),
    "ppt": (partial(_office, "ppt", partial(_overwritten, "lecture.ppt")), ["a b c d e f"]),
    "docx": _part("quiz.docx", "word/document.xml"),
    "pptx": _part("lecture.pptx", "ppt/slides/slide2.xml"),
    "odt": _part("quiz.odt", "content.xml"),
    "rtf structure": (partial(_office, "doc", bytes), [office.RTF]),
    "word html": (partial(_office, "doc", bytes), [office.HTML]),
    "warc": (_warc, [_RECORD * 2, gzip.compress(_RECORD, mtime=0) * 2]),
    "dates": (
        _dates,
        [
            "Published: March 3rd, 2024 at 10:05 pm UTC+8",
            "发布时间：2024年3月1日 10:05:01 二〇二四年三月一日 3 days ago",
            "2024-03-01T10:05:01.123+08:00 01.03.2024 1709287501",
        ],
    ),
    "headers": (
        _header,
        [
            "a=b; Domain=.a.example; Path=/; Max-Age=10; Expires=Wed, 21 Oct 2026 07:28:00 GMT",
            "Wed, 21 Oct 2026 07:28:00 +0800 (CST)",
            "12.5",
        ],
    ),
    "cookie files": (
        partial(_in_a_file, read_cookie_file, NetresError),
        ["#HttpOnly_.a.example\tTRUE\t/ a\tFALSE\t1.5e9\tname\tvalue\n", "a.b TRUE / TRUE 0 n v"],
    ),
    "seeds": (
        partial(_in_a_file, read_seeds, NetresError),
        ['url,n\n"http://a.example/m/1,2?a=b",3\nb.example:80/x; c.example # d\n', "a.b/c,d e.pdf"],
    ),
    "words": (
        partial(_in_a_file, read_words, NetresError),
        ['keyword,n\n"数据库",1,000.5\ngraph;tree,2%\ntotal,3\n'],
    ),
    "robots": (
        lambda data: read_robots(200, data, "netres").allows(URL),
        ["User-agent: *\nCrawl-delay: 1.5 s\nDisallow: /*i*%7E课$ # c\nAllow /l\nSitemap: /s\n"],
    ),
    "sitemaps": (
        lambda data: read_sitemap(data, URL, expected=True),
        [
            "<?xml version='1.0'?><!-- c --><urlset><url><loc><![CDATA[http://a.example/?a&amp;b]]>"
            "</loc><lastmod>2024-03-01T10:05+08:00</lastmod></url></urlset>",
            "<rss><channel><item><title>a &#65;</title><link>/a</link><enclosure url='/a.pdf'/>"
            "<pubDate>Wed, 21 Oct 2026 07:28:00 GMT</pubDate></item></channel></rss>",
        ],
    ),
}


class _TooSlow(BaseException):
    pass


def fuzz(name, cases, size, seconds, seed=0):
    """The findings of a target, or of "patterns". `seconds` of CPU time are allowed for a case."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _confine) as child:
        run = _fuzz_patterns if name == "patterns" else partial(_fuzz_parser, name)
        return child.submit(run, cases, size, seconds, random.Random(seed)).result()


def fault(call, seconds):
    """What went wrong with a call, or None."""

    def stop(*_):
        raise _TooSlow

    before = signal.signal(signal.SIGVTALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            call()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (Exception, _TooSlow) as error:
        trace, place = error.__traceback__, ""
        while trace := trace.tb_next:
            if "/netres/" in (file := trace.tb_frame.f_code.co_filename):
                place = f" at {Path(file).name}:{trace.tb_lineno}"
        return (
            f"over {seconds:g} s{place}" if isinstance(error, _TooSlow) else f"{error!r:.80}{place}"
        )
    finally:
        signal.signal(signal.SIGVTALRM, before)
    return None


def _confine():
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))


def _fuzz_parser(name, cases, size, seconds, rng):
    parser, samples = TARGETS[name]
    findings = {}
    for _ in range(cases):
        data = rng.choice(samples)
        data = data if isinstance(data, bytes) else data.encode()
        steps = rng.choices([_mutated, partial(_repeated, size=size // 2)], k=rng.randint(1, 2))
        pieces = _pieces(data, rng)
        for step in steps:
            step(pieces, rng)
        data = b"".join(pieces)
        if found := fault(partial(parser, data), seconds):
            findings.setdefault(found, f"{found}: {[piece[:60] for piece in pieces]}")
    return list(findings.values())


def _pieces(data, rng):
    """Cuts it between words into five pieces, of which the second and the fourth are short."""
    edges = [0, *(one.end() for one in re.finditer(rb"\w+|\W", data))]
    starts = sorted(rng.choices(range(len(edges)), k=2))
    spans = [(at, at + rng.choice([1, 1, 2, 2, 3, 4, 6, 9, 30])) for at in starts]
    cuts = sorted(edges[min(at, len(edges) - 1)] for span in spans for at in span)
    return [data[a:b] for a, b in zip([0, *cuts], [*cuts, len(data)], strict=True)]


def _mutated(pieces, rng):
    at = rng.choice([1, 3, 4])
    pieces[at] = rng.choice([b"", rng.choice(_ODD), rng.randbytes(2), rng.choice(pieces)])


def _repeated(pieces, rng, size):
    at = rng.choice([1, 3])
    piece = pieces[at] or b" "
    times = max(1, rng.choice([size, size, size // 30]) // len(piece))
    if rng.random() < 0.75:
        pieces[at] = piece * times
    else:  # each copy differs, so that no set or cache can absorb them
        pieces[at] = b"".join(b"%s%x" % (piece, n) for n in range(min(times, size // 8)))[:size]


def _fuzz_patterns(cases, size, seconds, rng):
    """Each pattern gets near misses of its own matches, by the method that the source calls."""
    findings = []
    for name, pattern, method in _patterns():
        tree = _parser.parse(pattern.pattern, pattern.flags)
        for _ in range(cases):
            text = _example(tree, rng)
            start = rng.choice([0, rng.randrange(len(text) + 1)])
            piece = text[start : start + rng.choice([1, 2, 3, 5, 8, 13, 40])] or " "
            text = text[:start] + piece * (size // len(piece)) + rng.choice(["\0", "\n\n", "!"])
            data = text if isinstance(pattern.pattern, str) else text.encode("latin-1", "replace")
            if found := fault(partial(getattr(pattern, method), data), seconds):
                findings.append(f"{name}.{method}: {found}: {text[:start][-40:]!r} + {piece!r} * n")
                break
    return findings


def _patterns():
    """The named patterns of netres' modules."""
    for path in sorted((ROOT / "netres").rglob("*.py")):
        source = path.read_text("utf-8")
        if "re.compile(" not in source:
            continue
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for name, value in vars(import_module(module)).items():
            if isinstance(value, re.Pattern):
                used = set(re.findall(rf"\b{name}\.(\w+)", source))
                method = next(iter(used)) if used in ({"match"}, {"fullmatch"}) else "search"
                yield f"{module}.{name}", value, method


def _example(tree, rng):
    """A text that a parsed pattern is likely to match."""
    text = ""
    for code, value in tree:
        kind = str(code)
        if kind == "LITERAL":
            text += chr(value)
        elif kind == "RANGE":
            text += chr(rng.choice(value))
        elif kind == "CATEGORY" and "NOT" not in str(value):
            text += {"DIGIT": "1", "SPACE": " "}.get(str(value).rpartition("_")[2], "a")
        elif kind == "IN" and str(value[0][0]) != "NEGATE":
            text += _example([rng.choice(value)], rng)
        elif kind in ("IN", "ANY", "NOT_LITERAL", "CATEGORY"):
            text += rng.choice("a1 ./-" + text[-3:])
        elif kind == "BRANCH":
            text += _example(rng.choice(value[1]), rng)
        elif kind in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += _example(value[3] if kind == "SUBPATTERN" else value, rng)
        elif kind.endswith("REPEAT"):
            times = min(value[1], value[0] + rng.randrange(3))
            text += "".join(_example(value[2], rng) for _ in range(times))
    return text
