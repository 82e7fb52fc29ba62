"""From a dump's files to its questions, with no collection."""

import random

import pytest

from netres.config import Config
from netres.errors import NetresError
from netres.extract.qa.apiquestion import api_question
from netres.model.rules import Rules
from netres.model.tasks import Decision
from netres.sources.copies import ReadProgress
from netres.sources.dumps import tables
from netres.sources.dumps.dump import read_dump
from netres.sources.dumps.questions import read_question, slug
from netres.sources.inputs import identify
from tests.support.sources import USERS, answer, question, row, seven_zip, table

ROWS = [
    answer(9, 1, Score=50, OwnerUserId=None, OwnerDisplayName="user12"),  # before its question
    question(1, 3, Title="Is <b> & C# ok?", Tags="|a|c++|", Body="<p>FORBIDDEN Why?</p>"),
    question(2),
    answer(4, 2),
    question(5, 6),
    row(Id=7, PostTypeId=5, Body="A tag's wiki"),
    question(10, 11, DeletionDate="2020-01-01T00:00:00"),
    answer(11, 10),
    answer(12, 1, DeletionDate="2020-01-01T00:00:00"),
    question(1000000001, 1000000010, OwnerUserId=-1),
    answer(1000000010, 1000000001, OwnerUserId=-1),
    answer(13, 1, OwnerUserId=-2),  # by the answer bot
    answer(3, 1, ContentLicense="CC BY-SA 3.0", CreationDate="2021-02-03T04:05:06.700"),
]
ROWS = [one.replace("FORBIDDEN", "&#x0E;") for one in ROWS]
FIRST = "https://superuser.com/questions/1/is-b-c-sharp-ok"


def read(tmp_path, *paths, site="", reading=None, rules=Rules(("quiz",)), **config):  # noqa: B008
    """Each question's data or its outcome, by URL; the faults; and the dump's date."""
    inputs, reading = identify([str(path) for path in paths], site), reading or ReadProgress()
    config, found, taken = Config(home=str(tmp_path / "home"), **config), {}, None
    for dump in inputs.dumps:
        for url, taken, content, *_ in read_dump(dump, rules, config, reading):  # noqa: B007
            if isinstance(content, Decision):
                found[url.href] = content.outcome
            else:
                found[url.href] = read_question(content)
    return found, inputs.faults + reading.faults, taken


def unpacked(tmp_path, posts, name="superuser.com"):
    (folder := tmp_path / name).mkdir()
    (folder / "Posts.xml").write_bytes(posts)
    (folder / "Users.xml").write_bytes(USERS)
    (folder / "Votes.xml").write_bytes(table("votes", [row(Id=1)]))
    return folder


def test_a_question_is_what_the_api_would_give(tmp_path):
    found, faults, taken = read(tmp_path, unpacked(tmp_path, table("posts", ROWS)))
    link = "https://superuser.com/users/7/ann-amp-bo"
    usual = {"score": 1, "creation_date": 1588327200, "content_license": "CC BY-SA 4.0"}
    usual["owner"] = {"display_name": "Ann &amp;amp; Bo", "link": link}
    asked = {"link": FIRST, "title": "Is &lt;b&gt; &amp; C# ok?", "tags": ["a", "c++"]}
    accepted = {"is_accepted": True, "creation_date": 1612325106, "content_license": "CC BY-SA 3.0"}
    other = {"score": 50, "owner": {"display_name": "user12"}}
    expected = api_question(
        usual | asked | {"body": "<p> Why?</p>"},
        [
            usual | other | {"answer_id": 9, "body": "<p>Post 9</p>"},
            usual | accepted | {"answer_id": 3, "body": "<p>Post 3</p>"},
        ],
    )
    first = found.pop(FIRST)
    assert (first.question, first.body) == (expected.question.to_json(), expected.body)
    assert (first.title, first.question["author"]) == ("Is <b> & C# ok?", "Ann &amp; Bo")
    assert found == {
        "https://superuser.com/questions/2/question-2": "unsolved",
        "https://superuser.com/questions/5/question-5": None,  # its accepted answer is absent
    }
    assert (faults, taken.isoformat()) == ([], "2021-02-03T04:05:06+00:00")


@pytest.mark.parametrize(
    "form",
    ["7z", "nested", "nested and split", "split", "split, one named", "utf-16", "one line", "glob"],
)
def test_every_form_gives_the_same(tmp_path, form, monkeypatch):
    posts = table("posts", ROWS)
    expected = read(tmp_path, unpacked(tmp_path, posts))
    monkeypatch.setattr(tables, "_BLOCK", 101)
    if form == "7z":
        members = {"Badges.xml": b"", "Users.xml": USERS, "Posts.xml": posts}
        paths = [seven_zip(tmp_path / "superuser.com (1).bin", members)]
    elif form.startswith("nested"):
        parts = {"superuser.com.7z": {"Users.xml": USERS, "Posts.xml": posts}}
        if "split" in form:
            parts = {"Users.7z": {"Users.xml": USERS}, "Posts.7z": {"Posts.xml": posts}}
        inner = {name: seven_zip(tmp_path / "in", one).read_bytes() for name, one in parts.items()}
        name = "superuser.com.7z" if "split" in form else "download.7z"
        paths = [seven_zip(tmp_path / name, {"Votes.7z": b"never opened"} | inner)]
    elif form.startswith("split"):
        paths = [
            seven_zip(tmp_path / "superuser.com-Posts.7z", {"Posts.xml": posts}, "lzma2"),
            seven_zip(tmp_path / "superuser.com-Users.7z", {"Users.xml": USERS}),
        ][: 2 if form == "split" else 1]
    elif form == "glob":
        paths = sorted(unpacked(tmp_path, posts, "superuser.com 2").iterdir())
    else:
        posts = (
            table("posts", ROWS, "utf-16-le") if form == "utf-16" else posts.replace(b"\r\n", b"")
        )
        paths = [unpacked(tmp_path, posts, "2024-superuser.com") / "Posts.xml"]
    assert read(tmp_path, *paths) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("What's a C# lambda?", "whats-a-c-sharp-lambda"),
        ("Ages in C#?", "ages-in-c"),
        ("a_b=c / d.e -- C++", "a-b-c-d-e-c"),
        ("Glühwein (warm)", "glühwein-warm"),
        (
            "Why do Double IPAs (aka Imperial IPAs, IIPAs) tend to be sweeter than regular IPAs?",
            "why-do-double-ipas-aka-imperial-ipas-iipas-tend-to-be-sweeter-than-regular-ip",
        ),
    ],
)
def test_slugs(title, expected):
    assert slug(title) == expected


def test_the_site_comes_from_the_argument_the_name_or_the_posts_own_links(tmp_path):
    links = "https://askubuntu.com/questions/2/other https://serverfault.com/questions/2/question-2"
    linking = unpacked(tmp_path, table("posts", [*ROWS, answer(20, 1, Body=links)]), "a")
    assert "https://serverfault.com/questions/2/question-2" in read(tmp_path, linking)[0]
    silent = unpacked(tmp_path, table("posts", ROWS), "b")
    found, (fault,), _ = read(tmp_path, silent)
    assert not found and "-a sites=" in fault
    for site, host in [
        ("math", "math.stackexchange.com"),
        ("superuser", "superuser.com"),
        ("https://ru.stackoverflow.com/", "ru.stackoverflow.com"),
        ("beer", "alcohol.stackexchange.com"),
        ("meta.cogsci.stackexchange.com", "psychology.meta.stackexchange.com"),
        ("meta.ja.stackoverflow.com", "ja.meta.stackoverflow.com"),
        ("meta.stackexchange.com", "meta.stackexchange.com"),
    ]:
        assert f"https://{host}/questions/2/question-2" in read(tmp_path, silent, site=site)[0]


def test_rules_and_limits_give_outcomes(tmp_path):
    folder = unpacked(tmp_path, table("posts", ROWS))
    assert read(tmp_path, folder, rules=Rules(("pdf",)))[0][FIRST] == "wrong_type"
    assert read(tmp_path, folder, rules=Rules(("quiz",), tags=("c",)))[0][FIRST] == "keyword_miss"
    assert read(tmp_path, folder, rules=Rules(("quiz",), tags=("c++",)))[0][FIRST].title
    assert read(tmp_path, folder, max_page_bytes=300)[0][FIRST] == "too_large"


def test_damage_is_named_and_costs_only_its_rows(tmp_path):
    rows = [one for n in range(2, 12, 2) for one in (question(n, n + 1), answer(n + 1, n))]
    whole = table("posts", rows)
    _, _, taken = read(tmp_path, unpacked(tmp_path, whole))
    cases = {
        "line 13: it ends before": (whole[:-30], 4),
        "line 13: it ends before its": (whole[:-8], 5),
        "line 6: a row is corrupt": (whole.replace(b'"Question 4', b'"\xff\0<'), 4),
    }
    for number, (place, (posts, solved)) in enumerate(cases.items()):
        found, faults, when = read(tmp_path, unpacked(tmp_path, posts, f"{number}.superuser.com"))
        assert len(faults) == 1 and f"Posts.xml, at {place}" in faults[0]
        assert sum(map(bool, found.values())) == solved
        assert when < taken  # so that the whole dump replaces its rows


def test_a_damaged_7z(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK", 512)
    rows = [one for n in range(2, 42, 2) for one in (question(n, n + 1), answer(n + 1, n))]
    path = seven_zip(tmp_path / "superuser.com.7z", {"Posts.xml": table("posts", rows)}, "store")
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b"Post 41", b"Pest 41"))
    found, faults, _ = read(tmp_path, path)
    assert 0 < len(found) < 20 and "checksum" in faults[0] and "Posts.xml, at line" in faults[0]
    path.write_bytes(whole[:2000])
    assert read(tmp_path, path)[:2] == (
        {},
        [f"{path}, at byte 2,000: its list of members is cut or corrupt, so none can be read"],
    )


def test_a_7z_of_two_sites_and_of_a_cut_one(tmp_path):
    whole = seven_zip(tmp_path / "in", {"Posts.xml": table("posts", [question(2)])}).read_bytes()
    members = {f"{name}.stackexchange.com.7z": whole for name in ("avp", "avp.meta")}
    members |= {"superuser.com.7z": whole[:-20]}
    found, (fault,), _ = read(tmp_path, seven_zip(tmp_path / "all.7z", members))
    hosts = [url.split("/")[2] for url in found]
    assert hosts == ["video.stackexchange.com", "video.meta.stackexchange.com"]
    assert "all.7z, superuser.com.7z: " in fault
    assert list((tmp_path / "home").rglob("*.7z")) == []


def test_staging_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK", 400)
    rows = [one for n in range(2, 62, 2) for one in (question(n, n + 1), answer(n + 1, n))]
    random.Random(1).shuffle(rows)
    folder, reading, parsed = unpacked(tmp_path, table("posts", rows)), ReadProgress(), []

    def counting(block, fault, parse=tables.rows):
        parsed.extend(found := parse(block, fault))
        reading.stopping = len(parsed) > 30
        return found

    monkeypatch.setattr(tables, "rows", counting)
    assert read(tmp_path, folder, reading=reading)[0] == {}
    found = read(tmp_path, folder)[0]
    assert len(found) == 30 and all(found.values()) and len(parsed) == 60 + 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is no Stack"), (b"<html>Log in</html>", "is no Stack"), (USERS, "holds no posts")],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "x.7z").write_bytes(content)
    with pytest.raises(NetresError, match=cause):
        identify([str(tmp_path / "x.7z")])
    with pytest.raises(NetresError, match="No such file"):
        identify([str(tmp_path / "y.7z")])


def test_the_real_sample(tmp_path, shared_data):
    found, faults, _ = read(tmp_path, *shared_data.glob("sources/stackexchange/beer*.7z"))
    solved = [one.question for one in found.values() if one != "unsolved"]
    posts = [post for one in solved for post in (one, *one["answers"])]
    assert (len(found), len(solved), len(posts), faults) == (1029, 619, 619 + 1445, [])
    assert all(post["author"] and post["license"] and post["published"] for post in posts)
