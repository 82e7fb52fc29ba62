"""What a site's script files add to one page's guessed links."""

import re
from collections.abc import Callable, Iterator, Sequence

from turbohtml import Element

from netres.html.dom import Parsed
from netres.links.jstokens import called_names
from netres.links.script_files import ScriptFile
from netres.links.script_links import Guess, ScriptReader
from netres.links.turning import PageForms
from netres.model.urls import Url

__all__ = ["FileReader", "callers"]

_NAME = re.compile(r"[\w$.]+")
_ASSIGNED = re.compile(r"(?<![\w$.])(?:window\.)?([\w$]++)\s*+=(?!=)")


class FileReader(ScriptReader):
    """Reads a page's scripts and handlers again, with what its files define."""

    def __init__(
        self, files: Sequence[ScriptFile], asks: Callable[[str], bool], forms: PageForms
    ) -> None:
        asking = {name for file in files for name in file.asking}
        super().__init__(lambda name: name in asking or asks(name), forms, in_files=True)
        self._files = files
        self._leading = {name for file in files for name in file.leading}
        self._of_files: list[Guess] = []
        self._drawn = ScriptReader(asks)  # of the files that draw a pager on this page

    def read_page(self, page: Parsed, programs: Sequence[str], base: Url) -> None:
        """Reads the page's scripts that the files bear on, and the files that the page bears on."""
        interpreter = self.interpreter
        for file in self._files:
            interpreter.variables |= file.variables
            interpreter.calls += file.pager_calls
            self.is_cut |= file.is_cut
        if self._leading or any(file.builds_on_pages for file in self._files):
            self._read_scripts([*(file.code for file in callers(self._files)), *programs])
        for file in self._files:
            self._of_files += file.links(base, self)
            if loading := file.loaded_with(interpreter.variables):
                self._of_files += [one for one in loading.guesses if one[1]]
                interpreter.calls += loading.pager_calls
            if _has_holder(page, file):
                self._drawn.interpreter.variables |= interpreter.variables
                self._drawn.read(file.code)

    def _read_scripts(self, programs: Sequence[str]) -> None:
        known = self.interpreter.functions
        for code in programs:
            assigned = set(_ASSIGNED.findall(code))
            names_a_function = not self._leading.isdisjoint(_NAME.findall(code))
            if names_a_function or any(assigned & file.uses for file in self._files):
                self.read(code)
        self._leading |= self.interpreter.functions.keys() - known.keys()

    def written(self) -> Iterator[Guess]:
        yield from self._of_files
        yield from super().written()

    def after_widgets(self, url: Url) -> Iterator[Guess]:
        """Leaves the pagers in the page's own scripts to the page's own reader."""
        yield from self._drawn.after_widgets(url)
        self.has_closed_pager |= self._drawn.has_closed_pager

    def in_handler(
        self, node: Element, code: str, choices: list[str] | None = None
    ) -> Iterator[Guess]:
        if self._leading and not self._leading.isdisjoint(called_names(code)):
            yield from super().in_handler(node, code, choices)


def callers(files: Sequence[ScriptFile]) -> list[ScriptFile]:
    """Returns the files that call, as they load, another's function that leads somewhere."""
    leading = {name for file in files for name in file.leading}
    return [file for file in files if file.calls & leading]


def _has_holder(page: Parsed, file: ScriptFile) -> bool:
    """Says whether the page has an empty element that waits for the file's pager."""
    selector = ",".join(f"#{name},.{name}" for name in file.pager_holders if name in page.html)
    nodes = page.document.select(f":is({selector}):is(div,ul,nav,span,p,td)") if selector else ()
    return any(not node.text.strip() and not node.select_one("*") for node in nodes)
