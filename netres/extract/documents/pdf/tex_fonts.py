"""What the codes of TeX's fonts draw, for the characters to which a PDF gives no Unicode.

Few files from TeX have a Unicode map for every font. PDFium then gives a sign's code in its place,
so that ⌊x⌋ reads as bxc. The codes are the same in all the fonts of one kind, which the name tells.
"""

import re

UNKNOWN = "\ufffd"
BAR_PIECE = "\u23d0"  # several, one under another, make a tall |

# Each string has sixteen codes. In the short tables, a string starts at its key.
_LETTERS = (
    "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵ" "ζηθικλμνξπρστυϕχ" "ψωεϑϖϱςφ↼↽⇀⇁⊂⊃▷◁" "0123456789.,</>⋆"
    "∂ABCDEFGHIJKLMNO" "PQRSTUVWXYZ♭♮♯⌣⌢" "ℓabcdefghijklmno" "pqrstuvwxyzıȷ℘\u20d7⁀"
)  # fmt: skip
_SIGNS = (
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•" "≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻" "←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝" "′∞∈∋△▽\u03387∀∃¬∅ℜℑ⊤⊥"
    "ℵABCDEFGHIJKLMNO" "PQRSTUVWXYZ∪∩⊎∧∨" "⊢⊣⌊⌋⌈⌉{}⟨⟩|∥↕⇕\\≀" "√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
)  # fmt: skip
# Of a sign that is built from pieces, only the top is read. "⎜" stands for any other piece.
_LARGE_SIGNS = (
    f"()[]⌊⌋⌈⌉{{}}⟨⟩{BAR_PIECE}∥/\\"
    "()()[]⌊⌋⌈⌉{}⟨⟩/\\" "()[]⌊⌋⌈⌉{}⟨⟩/\\/\\" "()[]⎜⎜⎜⎜{}⎜⎜⎜⎜⎜⎜" "⎜⎜⎜⎜⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂"
    "∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁" "∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}" "√√√√√⎜⎜⎜↑↓⎜⎜⎜⎜⇑⇓"
)  # fmt: skip
_AMS_A = (
    "⊡⊞⊠□■▪◊⧫↻↺⇌⇋⊟⊩⊪⊨" "↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱" "⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅" "⪕⪖⋞⋟≼≦⩽≶‵-≓≒≽≧⩾≷"
    "⊏⊐⊳⊲⊵⊴★≬▼▶◀→←△▲▽" "≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝" "⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙" "⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝"
)  # fmt: skip
_AMS_B = (
    "≨≩≰≱≮≯⊀⊁≨≩≰≱⪇⪈⋠⋡" "⋨⋩⋦⋧≰≱⪵⪶⪹⪺⪉⪊≁≇╱╲" "⊊⊋⊈⊉⫋⫌⫋⫌⊊⊋⊈⊉∦∤∤∦" "⊬⊮⊭⊯⋭⋬⋪⋫↚↛⇍⇏⇎↮⋇∅"
    "∄ABCDEFGHIJKLMNO" "PQRSTUVWXYZˆˆ˜˜\ufffd" "Ⅎ⅁\ufffd\ufffd\ufffd\ufffd℧ð≂ℶℷℸ⋖⋗⋉⋊"
    "∣∥∖∼≈≊⪸⪷↶↷ϝϰkℏℏ϶"
)  # fmt: skip
_NEGATED = {0x09: "∥∥∦∦", 0x2C: "≠≭≢≁≉⊄⊅", 0x3B: "≄∉∌", 0x42: "≔≕", 0x7E: "⟦⟧"}
# A text font is in one of two encodings. These are the codes that differ from Latin-1.
_OT1 = {0x0B: "ﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ", 0x22: "”", 0x5C: "“", 0x5E: "ˆ˙", 0x7B: "–—˝˜¨"}
_T1 = {
    0x0D: "‚‹›“”„«»–—",
    0x19: "ıȷﬀﬁﬂﬃﬄ",
    0x80: "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£",
    0xD7: "Œ",
    0xF7: "œ",
    0xFF: "ß",
}


def _twice(codes: str) -> dict[int, str]:
    """Many copies of these fonts have their control codes once more, among the high ones."""
    return {0: codes, 0xA1: codes[:10], 0xAD: codes[10:0x21]}


_BY_NAME = {
    r"cmmi|lmmathitalic|r?[tp]xb?mi(?!a)|fourier-math-letters": _twice(_LETTERS),
    r"txsys": {0: _SIGNS, 0xAE: "\u20d7"},
    r"cmb?sy|lmmathsymbols|[tp]xb?sy(?![a-z])|fourier-math-symbols|kp--m-sy-": _twice(_SIGNS),
    r"txexs": {0: _LARGE_SIGNS, 0xA9: "⎛⎞⎜⎜⎜⎜", 0xCD: "∑∏"},
    r"euex": {0x08: "{}{}{}{}", 0x48: _LARGE_SIGNS[0x48:0x62]},
    r"cmex|lmmathextension|[tp]xb?ex(?!a)|fourier-math-ext|kp--m-ex-": _twice(_LARGE_SIGNS),
    r"msam|[tp]xb?sya|kp--m-sya": _twice(_AMS_A),
    r"msbm|[tp]xb?syb|kp--m-syb": _twice(_AMS_B),
    r"[tp]xb?syc|kp--m-syc": _NEGATED,
}
# Without the 3, which is the space of a TrueType font.
_CONTROL = re.compile("[\4-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")  # in T1
_LIGATURE = re.compile("[\x1b-\x1f](?:(?=[a-z]{2})|(?<=[A-Za-z].))")


def signs_of(font: str, codes: str) -> str:
    """Takes the unmapped codes that a font draws on a page, and returns a character for each."""
    rows = next((rows for name, rows in _BY_NAME.items() if re.match(name, font, re.I)), None)
    if rows is None and not font:
        rows = _text_encoding(codes)
    table = {first + n: one for first, row in (rows or {}).items() for n, one in enumerate(row)}
    return _CONTROL.sub(UNKNOWN, codes.translate(table))


def with_ligatures(text: str) -> str:
    """Mends words such as "e\\x1ecient" in a text whose fonts are not known."""
    return _LIGATURE.sub(lambda found: _LIGATURES[ord(found[0]) - 0x1B], text)


def _text_encoding(codes: str) -> dict[int, str] | None:
    """A font of bitmaps has no name. If it draws words, its ligatures show its encoding."""
    common = sum(map(codes.count, "etaoinsr"))
    if common < 0.35 * len(codes) or "e" not in codes:
        return None
    if re.search("[\x1b-\x1f\x80-\xff]|\x10.*\x11|\\d\x15\\d", codes, re.S):
        return _T1
    return _OT1 if re.search("[\x0b-\x0f]", codes) else None
