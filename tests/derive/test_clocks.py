from datetime import UTC, datetime

import pytest

from netres.derive.clocks import same_content, same_surroundings

THEN = datetime(2025, 3, 1, 12, 0, 5, tzinfo=UTC).timestamp()
NOW = datetime(2025, 3, 8, 9, 41, 30, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2025-03-01 20:00:04", "2025-03-08 17:41:29"),
        ("Sat, 01 Mar 2025 12:00:05 GMT", "Sat, 08 Mar 2025 09:41:30 GMT"),
        ("今天是2025年3月1日 星期六", "今天是2025年3月8日 星期六"),
        ("Page generated in 0.031 s", "Page generated in 0.2 s"),
        (f"at {THEN:.3f}", f"at {NOW:.3f}"),
        ("[next](/a;jsessionid=0A1B2C3D)", "[next](/a;jsessionid=9F8E7D6C)"),
        ("id 0123456789abcdef0123456789abcdef", "id fedcba9876543210fedcba9876543210"),
    ],
)
def test_a_clock_or_a_token_is_no_change(old, new):
    assert same_content(f"Notes\n{old}", THEN, f"Notes\n{new}", NOW)
    assert not same_content(f"Notes\n{old}", THEN, f"Slides\n{new}", NOW)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The exam is at 10:00", "The exam is at 14:00"),
        ("Due 2025-04-01", "Due 2025-04-08"),
        ("Due 2025-03-01 23:59", "Due 2025-03-08 23:59"),
        ("Room 101", "Room 102"),
        ("[notes](/f/0123456789abcdef.pdf)", "[notes](/f/fedcba9876543210.pdf)"),
        ("Notes", "Notes\nMore"),
    ],
)
def test_any_other_number_in_the_main_text_is_a_change(old, new):
    assert not same_content(old, THEN, new, NOW)


def test_around_the_main_text_only_words_count():
    assert same_surroundings("Visitors: 41, token=a-B_c9xy", "Visitors: 1042, token=Zz7-q-rs")
    assert not same_surroundings("Home News", "Home Exams")
