import pytest

from netres.links.commands import command_in
from tests.links.test_guessed import page, short


@pytest.mark.parametrize("code", ["f.src='{}'", "location='{}'"])
@pytest.mark.parametrize(
    ("label", "other", "is_refused"),
    [
        *((one, "up.jsp?id=8", False) for one in ("PDF", "课件", "第一周", "", "反对浪费")),
        *((one, "", True) for one in ("踩", "踩一下", "踩(12)", "Dislike 3", "反对", "👎")),
        ("<i class='fa fa-thumbs-o-down'></i>", "", True),
        ("讲义下载", "up.jsp?id=7", False),
        ("", "up.jsp?id=7", True),
        ("Not at all helpful", "Up.jsp?id=7", True),
    ],
)
def test_a_vote_is_told_from_a_download_by_its_label_or_its_twin(code, label, other, is_refused):
    button = '<b onclick="{}">{}</b>'.format
    found = page(button(code.format("down.jsp?id=7"), label) + button(code.format(other), ""))
    url = found.guessed_links[0]
    assert short([url]) == ["down.jsp?id=7"]
    assert bool(found.caution(url) or command_in(url, found.anchor(url), True)) is is_refused
    assert all(found.caution(up) == found.caution(url) for up in found.guessed_links[1:])
