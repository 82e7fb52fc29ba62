from datetime import UTC, datetime

from netres.catalog import versions
from netres.catalog.versions import Version
from tests.support.collections import builder as builder


def test_of_versions_from_one_second_the_last_to_be_replaced_is_the_newest(builder):
    catalog, fetched = builder.catalog, datetime.fromtimestamp(10, UTC)
    with catalog.transaction():
        for replaced, path in enumerate("cab", 11):
            versions.add(catalog, [Version(1, path, 1, "0" * 64, fetched)], replaced)
    assert [one.path for one in versions.of_item(catalog, 1)] == ["b", "a", "c"]
    assert sorted(versions.prunable(catalog, 1, 20)) == ["a", "c"]
