"""What the characters of symbol fonts look like. Such a font draws α where others draw a."""

import re

from turbohtml import Element


def _table(rows: dict[int, str]) -> dict[int, str]:
    return {first + at: sign for first, signs in rows.items() for at, sign in enumerate(signs)}


_SYMBOL = _table(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεϕγηιφκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
    }
)
# Of the fonts of little pictures, only the signs that carry meaning in a text.
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _table(
        {0x20: " ", 0x4A: "☺😐☹", 0x6C: "●❍■□", 0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0xA1: "○"}
        | {0xA8: "□", 0xAB: "★", 0xDF: "←→↑↓↖↗↙↘←→↑↓", 0xEF: "⇦⇨⇧⇩⇔⇕", 0xFB: "✗✓☒☑"}
    ),
    "wingdings 2": _table({0x20: " ", 0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩", 0xA3: "□"}),
    "wingdings 3": _table({0x20: " ←→↑↓"}),
    "webdings": _table({0x20: " ", 0x61: "✓", 0x72: "✗"}),
    "mt extra": _table({0x20: " ", 0x4B: "…⋯⋮⋰⋱∥∵", 0x66: "≻", 0x68: "ℏ", 0x6C: "ℓ∓", 0x6F: "∘≺"}),
}
_MOVED = 0xF000  # Windows files a symbol font's characters here, in the private use area
_FIXED_WIDTH = re.compile(
    r"courier|consolas|menlo|monaco|lucida (?:console|sans typewriter)|fixedsys|\b(?:mono|code)\b",
    re.IGNORECASE,
)
_SYMBOL_STYLE = re.compile(r"""(?<![\w-])font-family: *["']?symbol["']? *(?:;|$)""", re.IGNORECASE)


def as_drawn(text: str, font: str, symbol_font: str = "") -> str:
    """Returns the characters that a run shows. `symbol_font` draws only the moved characters."""
    own = _FONTS.get(font.lower())
    if own is None and (text.isascii() or not re.search("[\uf020-\uf0ff]", text)):
        return text
    # Moved characters in an ordinary font are nearly always Symbol's, as editors draw them.
    moved = own or _FONTS.get(symbol_font.lower(), _SYMBOL)

    def drawn(character: str) -> str:
        code = ord(character)
        if 0x20 <= code - _MOVED <= 0xFF:
            return moved.get(code - _MOVED, "•")
        return own.get(code, character) if own else character

    return "".join(map(drawn, text))


def symbol_font_of(element: Element) -> str:
    """Returns "symbol" if a page sets the element's own text in that font, and otherwise ""."""
    is_named = (element.attr("face") or "").strip().lower() == "symbol"
    return "symbol" if is_named or _SYMBOL_STYLE.search(element.attr("style") or "") else ""


def is_fixed_width(font: str) -> bool:
    return _FIXED_WIDTH.search(font) is not None
