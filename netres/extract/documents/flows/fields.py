"""Word's fields. Most show a saved result, but some are drawn from their code alone."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from netres.extract.documents.formulas.eq import LEVEL, LOWERED, RAISED, eq_words
from netres.html.fonts import as_drawn

_SYMBOL = re.compile(r'(0x[0-9a-f]{1,4}|[0-9]{1,5})(?:.{0,20}?\\f ?"?([^"\\]+))?', re.IGNORECASE)


@dataclass(slots=True)
class Field:
    in_code: bool = True  # whether its result has yet to begin
    has_result: bool = False
    choice: str = ""  # what a form's check box or drop-down list shows
    _code: list[tuple[str, int]] = field(default_factory=list)

    def add_code(self, text: str, shift: int) -> None:
        self._code.append((text, 0 if "\\" in text else shift))

    @property
    def name(self) -> str:
        start = "".join(text for text, _ in self._code[:20])
        return re.split(r"[\s\\]", start.strip(), maxsplit=1)[0].upper()

    @property
    def arguments(self) -> str:
        """Raised and lowered runs are marked, since they are part of a formula."""
        code = ""
        for shift, runs in groupby(self._code, lambda run: run[1]):
            text = "".join(text for text, _ in runs)
            is_marked = shift and code.strip() and self.name == "EQ"
            code += (RAISED if shift > 0 else LOWERED) + text + LEVEL if is_marked else text
        return code.lstrip()[len(self.name) :].strip()

    def words(self) -> str | None:
        """Returns what a field without a result shows, or None if that is a formula."""
        match self.name:
            case "EQ":
                return eq_words(self.arguments)
            case "SYMBOL" if found := _SYMBOL.match(self.arguments):
                code = int(found[1], 16 if "x" in found[1].lower() else 10)
                return as_drawn(chr(code), (found[2] or "").strip())
            case "MACROBUTTON" | "GOTOBUTTON":
                return re.sub(r"\\\* ?\w+", "", self.arguments.partition(" ")[2]).strip()
        return self.choice


def check_box(is_checked: bool) -> str:
    return "☒" if is_checked else "☐"
