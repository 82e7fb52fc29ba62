"""Flarum draws its posts, and their marks, by script. A page holds them as JSON:API data."""

import json
from dataclasses import replace
from typing import Any

from netres.extract.qa.body import from_html
from netres.extract.qa.question import Answer, Question
from netres.html.dates import iso_date
from netres.html.page import Page
from netres.html.values import count, one_line

_PAYLOAD = "flarum-json-payload"
Json = dict[str, Any]


def read_question(page: Page) -> Question | None:
    """Reads a page that has the first post of a discussion with a best answer."""
    if not (found := _read(page)) or not found.is_solved or not found.is_first:
        return None
    opening, *answers = found.posts
    return Question.opened_by(opening, found.title, found.tags, tuple(answers))


def read_posts(page: Page) -> list[Answer]:
    return found.posts if (found := _read(page)) else []


class _Discussion:
    def __init__(self, document: Json, page: Page) -> None:
        self._page = page
        self._included = {(one["type"], one["id"]): one for one in document["included"]}
        data = document["data"]
        self.title = one_line(data["attributes"]["title"])
        self.tags = tuple(one_line(tag["name"]) for tag in self._related(data, "tags"))
        best = {id_ for _, id_ in _references(data, "bestAnswerPost")}
        # Posts of other discussions come along when they mention one of these.
        own = filter(None, map(self._included.get, _references(data, "posts")))
        written = [post for post in own if post["attributes"].get("contentHtml")]
        self.posts = [replace(self._post(post), accepted=post["id"] in best) for post in written]
        self.is_solved = bool(best)
        self.is_first = bool(written) and written[0]["attributes"]["number"] == 1

    def _related(self, thing: Json, name: str) -> list[Json]:
        found = map(self._included.get, _references(thing, name))
        return [one["attributes"] for one in found if one]

    def _post(self, post: Json) -> Answer:
        attributes, user = post["attributes"], next(iter(self._related(post, "user")), {})
        body = from_html(attributes["contentHtml"], self._page.url)
        return Answer(
            text=body.text,
            plain=body.plain,
            votes=count(attributes.get("votes", attributes.get("likesCount"))),
            author=one_line(user.get("displayName") or "") or None,
            published=iso_date(attributes.get("createdAt")),
        )


def _read(page: Page) -> _Discussion | None:
    if not (code := next((code for node, code in page.scripts if node.attr("id") == _PAYLOAD), "")):
        return None
    try:
        return _Discussion(json.loads(code)["apiDocument"], page)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None  # another kind of page, such as a list


def _references(thing: Json, name: str) -> list[tuple[str, str]]:
    data = thing.get("relationships", {}).get(name, {}).get("data") or []
    return [(one["type"], one["id"]) for one in (data if isinstance(data, list) else [data])]
