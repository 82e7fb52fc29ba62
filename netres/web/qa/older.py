"""Questions that were stored before their texts had marks and their posts had dates."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]


def is_older(stored: Json) -> bool:
    return "published" not in stored


def only_rewritten(stored: Json, fresh: Json) -> bool:
    """Whether two readings with one content key differ in nothing but marks and dates."""

    def rest(post: Json) -> Json:
        return {k: v for k, v in post.items() if k not in ("text", "published", "answers")}

    old, new = ([*map(rest, (one, *one.get("answers", ())))] for one in (stored, fresh))
    return is_older(stored) and old == new
