import pytest

from netres.extract.language import language_of
from tests.support.articles import PARAGRAPHS

CODE = "for (int i = 0; i < size; i++) { total += weights[i] * values[i]; }\n" * 8


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (PARAGRAPHS[0] + "\x00\x85\ufffe\ud800", "en"),
        ("Call it from the main loop", "en"),
        ("Die Prüfung findet am Freitag statt und dauert ungefähr zwei Stunden.", "de"),
        ("Экзамен состоится в пятницу и продлится примерно два часа.", "ru"),
        ("本學期資料結構課程的期末考試定於第十八週舉行，請大家提前做好準備。", "zh"),
        ("期末考试安排", "zh"),
        ("编号：VECC- XMB02-2021-\n横向项目立项申报表\n机动车排污监控中心", "zh"),
        (f"下面的循环计算加权和。\n{CODE}注意下标不要越界。", "zh"),
        ("1. 求极限 lim x→0 (sin x − x cos x) / x^3\n2. 设 y = ln(1 + x), 求 dy/dx", "zh"),
        (f"次のループは重み付きの合計を計算します。\n{CODE}", "ja"),
        (f"다음 반복문은 가중치 합계를 계산합니다.\n{CODE}", "ko"),
        (f"{PARAGRAPHS[0]} In Chinese it is called 二叉查找树.", "en"),
        ("大学", None),
        ("calc donate now", None),
        ("12 34 56", None),
        ("", None),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


def test_a_long_text_is_judged_by_more_than_its_start():
    assert language_of(" ".join(PARAGRAPHS * 5) + "旋转不改变关键字的次序。" * 2000) == "zh"


def test_a_few_characters_do_not_make_a_long_list_chinese():
    assert language_of("Home\nProducts\nPrices\n" * 100 + "简体中文 繁體中文") != "zh"


def test_a_list_of_names_has_no_language():
    assert language_of("compile\napplication\nrelease\n" * 20) is None
