"""An option that a site carries to all its pages is sampled, and an item's id is not."""

import pytest

from tests.policies.content_sites import crawl, kept, with_home
from tests.support.software import NAMES, link, page, prose

PATHS = [f"/notes/{name}" for name in NAMES[:12]]


def test_an_option_that_changes_nothing_gets_a_few_requests(desk):
    def pages(href):
        path, _, size = href.partition("?size=")
        others = (link(f"{path}?size={int(size or 60) * 2}", "more"),)
        menu = (link(f"{one}?size={size}" if size else one, one[7:]) for one in PATHS)
        return page(path, f"<p>{prose(path)}</p>{''.join((*menu, *others))}")

    asked = crawl(desk, pages, most=400)
    assert desk.queued() == [] and len(asked) < 100
    assert {one for one in kept(desk) if "notes" in one} == set(PATHS)


@pytest.mark.parametrize("every", [1, 2])
def test_an_option_goes_on_while_it_brings_prose(desk, every):
    """The front page is the same in both languages, and so are some of the others."""
    translated = [f"{one}?lang=zh" for one in PATHS]
    pages = {one: page("Notes", f"<p>{prose(one)}</p>") for one in PATHS}
    for n, one in enumerate(translated):
        pages[one] = page("Notes", f"<p>{prose(PATHS[n] if n % every else one)}</p>")
    pages["/"] = page("Home", prose("home") + "".join(map(link, [*PATHS, "/?lang=zh"])))
    pages["/?lang=zh"] = page("Home", prose("home") + "".join(map(link, translated)))
    crawl(desk, pages)
    assert kept(desk) >= {*PATHS, *translated[::every]}


def test_an_id_that_an_item_carries_to_its_views_is_no_option(desk):
    """The university has these views too, and those of the first twenty departments are empty."""
    views = "/news", "/staff", "/contact"
    pages = {one: page("View", f"<p>{prose(one)}</p>") for one in views}
    for n, name in enumerate(NAMES):
        own = [f"{one}?dept={n}" for one in views]
        pages[f"/about?dept={n}"] = page(name, "".join(map(link, own)))
        pages |= {one: page("View", f"<p>{prose(one) if n >= 20 else 'None'}") for one in own}
    asked = crawl(desk, with_home(pages, *views, *(one for one in pages if "about" in one)))
    assert set(asked) >= set(pages)
