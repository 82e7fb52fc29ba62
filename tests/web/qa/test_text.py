import pytest

from netres.web.qa.text import any_to_text, count, html_to_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>a\n b</p><p>c<b>d</b> <i>e</i></p>", "a b\n\ncd e"),
        ("x<pre><code>  if a:\n\n\t<b>b</b>()\n</code></pre>y", "x\n\n  if a:\n\n\tb()\n\ny"),
        ("<pre><div>a</div><div>  b</div>c<br>d</pre>", "a\n  b\nc\nd"),
        ("<ul><li><p>a</p><li>b<li></ul>c", "- a\n\n- b\n\nc"),
        ("一<br>二<br><br><br>三", "一\n二\n\n三"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a b\nc"),
        ("a<script>x</script><!-- y -->\x00\x1b\ud800b", "ab"),
        pytest.param("<span>" * 5000 + "deep", "deep", id="deep"),
    ],
)
def test_layout_survives(markup, text):
    assert html_to_text(markup) == text


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("Use List<String>\n  in a <div>", "Use List<String>\n  in a <div>"),
        ("see ?a=1&copy=2 &amp; more", "see ?a=1&copy=2 & more"),
        ("<p>a &lt;b&gt;</p>", "a <b>"),
        ("&lt;p&gt;a&lt;/p&gt;", "a"),
    ],
)
def test_plain_text_is_not_taken_for_markup(field, text):
    assert any_to_text(field) == text


def test_votes_as_sites_print_them():
    printed = [12, "-7", "−2", "1,204", "1.3k", "2万", "6 Likes", "5 members", "", None, True]
    assert [*map(count, printed)] == [12, -7, -2, 1204, 1300, 20000, 6, 5, None, None, None]
