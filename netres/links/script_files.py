"""What a site's script files (<script src>) add to a page's guessed links.

A file is read once for all the pages that include it. It may hold links of its own, as a menu does,
define the functions that a page's handlers call, or build its links from a page's variables.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from turbohtml import Element

from netres.html.dom import Parsed, Script
from netres.links.cautions import Cautions
from netres.links.href_shapes import is_url, names_something, quoted_documents
from netres.links.javascript import UNKNOWN
from netres.links.jstokens import called_names
from netres.links.pager_widgets import WIDGET_CALL, read_widget
from netres.links.pagers import find_pagers
from netres.links.script_links import LINK_MARKUP, Guess, ScriptReader, SendsForm
from netres.model.urls import Url

__all__ = ["FileReader", "ScriptFile"]

_LIBRARY_FUNCTIONS = 200
_LONGEST_TO_REREAD = 30_000  # characters
_MOST_FOLDERS = 5
_ASSIGNED = re.compile(r"(?<![\w$.])(?:window\.)?([\w$]++)\s*+=(?!=)")
_NAME = re.compile(r"[\w$]+")
_SELECTOR = re.compile(r"""['"][#.]?([A-Za-z][\w-]{0,40}+)['"]""")
_IS_ROOTED = re.compile(r"\s*(?:/|https?:)", re.IGNORECASE)


class ScriptFile:
    def __init__(self, url: Url, code: str) -> None:
        self._url = url
        self._writes = "document.write" in code
        self._folders: set[str] = set()  # the first few whose pages have included it
        cautions = Cautions([Script(Element("script"), code)])
        reader = ScriptReader(cautions.asks)
        reader.trusts_arguments = False
        if code.count("function") + code.count("=>") < _LIBRARY_FUNCTIONS:
            reader.read(code)
            guesses = list(reader.written())
        else:
            guesses = [(href, None) for href in quoted_documents(code)]
        interpreter = reader.interpreter
        self._guesses = [one for one in guesses if is_url(one[0])]
        self.is_cut = reader.is_cut or interpreter.has_stopped
        self.confirmed = set(interpreter.confirmed)
        self.variables = dict(interpreter.variables)
        self.pager_calls = [one for one in interpreter.calls if find_pagers([one], {}, "")]
        functions = interpreter.functions
        self.asking = set(filter(cautions.asks, functions))

        can_reread = len(code) <= _LONGEST_TO_REREAD
        lacks_links = any(UNKNOWN in href or "{}" in href for href, _ in guesses)
        # The variables, and the elements for a pager, with which it may give a page more links.
        self.needs = set(interpreter.lacking) if can_reread and lacks_links else set()
        self.pager_holders = _pager_holders(code) if can_reread and reader.findings else []
        self.code = code if self.needs or self.pager_holders else ""

        self.leading = {name for name, size in functions.items() if _leads(reader, name, size)}
        if not self.leading:  # each holds all the file's tokens
            self.variables = {k: v for k, v in self.variables.items() if k not in functions}
        names = _NAME.findall(code) if self.leading or self.code else ()
        self.uses = set(names) - self.variables.keys()  # a page may give these a value

    @property
    def has_links(self) -> bool:
        return bool(self._guesses or self.pager_calls)

    @property
    def is_useful(self) -> bool:
        return self.has_links or bool(self.leading or self.code)

    def links(self, base: Url) -> list[Guess]:
        """Returns its own links, for a page whose relative links start from `base`.

        A relative address that the file only mentions cannot be meant for every folder of a large
        site. So it is tried above the file, and in the first few other folders.
        """
        folder = base.path[: base.path.rfind("/") + 1]
        if self._writes:
            return self._guesses
        if not self._url.path.startswith(folder):
            if len(self._folders) < _MOST_FOLDERS:
                self._folders.add(folder)
            if folder not in self._folders:
                return [one for one in self._guesses if _IS_ROOTED.match(one[0])]
        return [one for one in self._guesses if not one[0].startswith("?")]


class FileReader(ScriptReader):
    """Reads one page's scripts and handlers, with what its files define."""

    # A site's common functions also vote and count, as in $.get('digg.php?id=' + id).
    trusts_arguments = False

    def __init__(
        self,
        files: Sequence[ScriptFile],
        base: Url,
        asks: Callable[[str], bool],
        sends_form: SendsForm,
    ) -> None:
        asking = {name for file in files for name in file.asking}
        super().__init__(lambda name: name in asking or asks(name), sends_form)
        self._files, self._base = files, base
        self._leading = {name for file in files for name in file.leading}
        for file in files:
            self.interpreter.variables |= file.variables
            self.interpreter.confirmed |= file.confirmed
            self.interpreter.calls += file.pager_calls
            self.is_cut |= file.is_cut

    def read_page(self, programs: Sequence[str], page: Parsed) -> None:
        """Reads the page's scripts that the files bear on, and the files that the page bears on."""
        if not (self._leading or any(file.code for file in self._files)):
            return
        given, known = set(self.interpreter.variables), self.interpreter.functions
        for code in programs:
            assigned = set(_ASSIGNED.findall(code))
            if self._calls_a_file(code) or any(assigned & file.uses for file in self._files):
                self.read(code)
                given |= assigned
        self._leading |= self.interpreter.functions.keys() - known.keys()
        for file in self._files:
            if file.needs & (given - file.variables.keys()) or _has_holder(page, file):
                self.read(file.code)

    def written(self) -> Iterator[Guess]:
        for file in self._files:
            yield from file.links(self._base)
        yield from super().written()

    def in_handler(
        self, node: Element, code: str, choices: list[str] | None = None
    ) -> Iterator[Guess]:
        if self._calls_a_file(code):
            yield from super().in_handler(node, code, choices)

    def _calls_a_file(self, code: str) -> bool:
        return bool(self._leading) and not self._leading.isdisjoint(called_names(code))


def _leads(reader: ScriptReader, function: str, parameters: int) -> bool:
    """Says whether a trial call goes somewhere, fills a form, or builds a link."""
    arguments = "'2'," * parameters
    findings = reader.interpreter.read(f"{function}({arguments})")
    built = (one.lstrip(UNKNOWN).replace(UNKNOWN, "1") for one in findings.strings)
    return bool(findings.targets or findings.filled) or any(
        LINK_MARKUP.search(one) or names_something(one) or one.startswith("?") for one in built
    )


def _pager_holders(code: str) -> list[str]:
    """Returns the ids and classes that a pager library's calls may draw into."""
    if read_widget(code, {}).pages <= 1:
        return []
    calls = islice(WIDGET_CALL.finditer(code), 5)
    around = (code[max(0, call.start() - 80) : call.end() + 120] for call in calls)
    return list(dict.fromkeys(name for text in around for name in _SELECTOR.findall(text)))


def _has_holder(page: Parsed, file: ScriptFile) -> bool:
    """Says whether the page has an empty element that waits for the file's pager."""
    selector = ",".join(f"#{name},.{name}" for name in file.pager_holders if name in page.html)
    nodes = page.document.select(f":is({selector}):is(div,ul,nav,span,p,td)") if selector else ()
    return any(not node.text.strip() and not node.select_one("*") for node in nodes)
