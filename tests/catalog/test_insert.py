"""Many rows at once, which each database takes in a way of its own."""

from datetime import datetime, timedelta, timezone

from tests.support.collections import builder as builder

TEXTS = ["", "null", "NULL", None, "'); --", '"\\', "\\x41", "%s ? {each}", "{a,b}", "讲义😀\x01\n"]


def test_values_come_back_as_they_were_and_in_order(builder):
    catalog = builder.catalog
    blob = "BLOB" if catalog.dialect == "sqlite" else "BYTEA"
    catalog.script(
        f"CREATE TABLE sample (n BIGINT, text TEXT, data {blob}, share DOUBLE PRECISION, "
        "seen TIMESTAMPTZ);"
    )
    began = datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=8)))
    rows = [
        (
            (1 << 40) - n,
            TEXTS[n % len(TEXTS)],
            bytes([n % 256, 0, 92]) if n % 3 else None,
            n / 7,
            (began + timedelta(seconds=n)) if n % 2 else None,
        )
        for n in range(2100)  # more than either takes in one statement
    ]
    with catalog.transaction():
        assert catalog.insert("sample", "n, text, data, share, seen", [], "RETURNING n") == []
        returned = catalog.insert("sample", "n, text, data, share, seen", rows, "RETURNING n")
    assert returned == [row[:1] for row in rows]
    assert catalog.rows("SELECT * FROM sample ORDER BY n DESC") == rows
