from netres.model.outcomes import Outcome
from netres.model.tasks import Decision, LastFetch, LeftOut, PageResult
from netres.policies.packs.policy import Packs
from netres.policies.packs.reading import LOCKED, LOCKED_MEMBER
from tests.support.desk import url

ZIP = "/all.zip"


def unpacked(desk, names, left_out=()):
    records = [desk.record(url(f"{ZIP}!/{name}"), name.encode(), "pdf") for name in names]
    left = [LeftOut(url(f"{ZIP}!/{name}"), *why) for name, *why in left_out]
    decision = Decision(Outcome.FOLLOWED, unpacked=True)
    return PageResult(desk.task(ZIP), decision, LastFetch(), records=records, left_out=left)


def members(desk):
    return [href.removeprefix(f"{ZIP}!/") for href in desk.items()]


def test_members_follow_their_zip(new_desk):
    desk = new_desk(seeds=[ZIP], unpack="zip")
    desk.commit(unpacked(desk, ["a.pdf", "b.pdf"], [("x.txt", Outcome.WRONG_TYPE, "")]))
    desk.rejoin()
    desk.commit(desk.answer(ZIP, Outcome.FAILED, "a timeout"))
    assert members(desk) == ["a.pdf", "b.pdf"]

    desk.rejoin()
    desk.commit(unpacked(desk, ["a.pdf"]))
    assert members(desk) == ["a.pdf"] and desk.row(f"{ZIP}!/x.txt") is None
    assert desk.row(f"{ZIP}!/b.pdf").detail == "its pack no longer holds it"

    desk.rejoin()
    desk.commit(desk.answer(ZIP, Outcome.HTTP_ERROR, "status 404", missing=True))
    assert members(desk) == [] and desk.row(f"{ZIP}!/a.pdf").detail == "its pack is gone"


def test_an_inner_zip_that_could_not_be_opened_keeps_its_members(new_desk):
    desk = new_desk(seeds=[ZIP], unpack="zip")
    desk.commit(unpacked(desk, ["shut.zip!/a.pdf", "open.zip!/b.pdf"]))
    desk.rejoin()
    inner = [("shut.zip", Outcome.TOO_LARGE, ""), ("open.zip", Outcome.FOLLOWED, "")]
    desk.commit(unpacked(desk, [], inner))
    assert members(desk) == ["shut.zip!/a.pdf"]


def test_the_summary_counts_zips_that_are_locked(new_desk):
    desk = new_desk(seeds=[ZIP, "/locked.zip"], unpack="zip")
    left = [(name, Outcome.WRONG_TYPE, LOCKED_MEMBER) for name in ("a.pdf", "b.pdf")]
    desk.commit(unpacked(desk, [], left), desk.answer("/locked.zip", Outcome.WRONG_TYPE, LOCKED))
    lines = [line.partition(" locked")[0] for line in Packs.summary(desk.catalog, desk.crawl)]
    assert lines == ["1 pack(s)", "2 file(s) in packs"]


def test_the_summary_counts_zips_passed_by_only_where_documents_are_wanted(new_desk):
    def said(**rules):
        desk = new_desk(skip=("zip", "gz"), **rules)
        desk.begin(ZIP, "/a.tar.gz", "/b.ps.gz", "http://b.edu/more.zip?v=2", "http://b.edu/zip")
        return [line[:9] for line in Packs.summary(desk.catalog, desk.crawl)]

    assert said() == ["3 pack(s)"] and said(offsite="none") == ["2 pack(s)"]
    assert said(types=("webpage",)) == []
