"""Patterns that are compiled on first use."""

import gc
import re
from importlib import import_module

from netres.regex import regex
from tests.test_layout import ROOT, SOURCES


def test_it_acts_as_the_compiled_pattern():
    word = regex("b+", re.IGNORECASE)
    assert word.pattern == "b+"
    assert [word.findall("aBb b"), word.sub("-", "abbc")] == [["Bb", "b"], "a-c"]


def test_every_pattern_of_the_package_compiles():
    """A mistake in one would otherwise show only on the first page that needs it."""
    for path in SOURCES:
        if "from netres.regex import" in (ROOT / path).read_text("utf-8"):
            import_module(".".join(path.with_suffix("").parts))
    kind = type(regex(""))
    patterns = [one for one in gc.get_objects() if type(one) is kind]
    assert len(patterns) > 90
    for pattern in patterns:
        assert pattern.groups >= 0
