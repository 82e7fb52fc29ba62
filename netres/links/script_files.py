"""A site's script file (<script src>), read once for all the pages that include it.

It may hold links of its own, as a menu does, define the functions that a page's handlers call, or
build its links from a page's variables. `file_reader.py` applies it to a page.
"""

import re
from collections.abc import Sequence
from itertools import islice

from turbohtml import Element

from netres.html.dom import Script
from netres.links.cautions import Cautions
from netres.links.href_shapes import is_static_page, is_url, names_something, quoted_documents
from netres.links.javascript import UNKNOWN, Interpreter, Variables
from netres.links.jstokens import tokenize
from netres.links.pager_widgets import WIDGET_CALL, read_widget
from netres.links.pagers import find_pagers
from netres.links.script_links import LINK_MARKUP, Guess, ScriptReader
from netres.links.script_menus import menu_entries
from netres.model.urls import Url

__all__ = ["ScriptFile"]

_LIBRARY_FUNCTIONS = 200
_LONGEST_TO_REREAD = 30_000  # characters
_MOST_TOKENS = 400_000
_LONGEST_VALUE = 200  # of a variable that is kept for the pages
_MOST_FOLDERS = 5
_NAME = re.compile(r"[\w$]+")
_SELECTOR = re.compile(r"""['"][#.]?([A-Za-z][\w-]{0,40}+)['"]""")
_IS_ROOTED = re.compile(r"\s*(?:/|https?:)", re.IGNORECASE)
_INCLUDED = re.compile(r"""<script\s[^<>]{0,200}?src\s*=\s*["']?([^\s"'<>\0]++)(?!\0)""", re.I)


class Loading:
    """What a file does as it loads. No function counts that is not called then."""

    def __init__(self, code: str, given: Variables) -> None:
        self.cautions = Cautions([Script(Element("script"), code)])
        self.reader = ScriptReader(self.cautions.asks, in_files=True)
        interpreter = self.reader.interpreter
        interpreter.variables |= given
        self.reader.read(code)
        guesses = list(self.reader.written())
        self.lacks_links = any(UNKNOWN in href or "{}" in href for href, _ in guesses)
        self.guesses = [g for g in guesses if is_url(g[0]) and g[0] not in interpreter.confirmed]
        self.pager_calls = [one for one in interpreter.calls if find_pagers([one], {}, "")]
        self.variables = dict(interpreter.variables)


class ScriptFile:
    def __init__(self, url: Url, code: str) -> None:
        self._url, self._length = url, len(code)
        self._folders: set[str] = set()  # the first few whose pages have included it
        self._last: tuple[Variables, Loading] | None = None
        self._mentioned: list[Guess] = [(href, None) for href in quoted_documents(code)]
        if code.count("function") + code.count("=>") >= _LIBRARY_FUNCTIONS:
            code = ""
        loading = Loading(code, {})
        self._take_links(code, loading)
        self._take_needs(code, loading)
        self._take_definitions(code, loading)
        self._mentioned += _opened_by_clicks(loading.reader.interpreter)
        self.is_cut = loading.reader.is_cut or loading.reader.interpreter.has_stopped

    def _take_links(self, code: str, loading: Loading) -> None:
        reader = loading.reader
        self._written, self.pager_calls = loading.guesses, loading.pager_calls
        self.includes = _INCLUDED.findall("".join(reader.findings[0][1].strings))  # further files
        self._menu = menu_entries(tokenize(code, _MOST_TOKENS))
        self._mentioned += self._entries_built_by(reader)
        for name, given in reader.interpreter.calls:
            # $('#top').load('top.htm') shows a part that may have the menu.
            part = given[0][0] if name == ".load" and given else None
            if isinstance(part, str) and is_static_page(part):
                self._mentioned.append((part, None))

    def _take_needs(self, code: str, loading: Loading) -> None:
        """Notes the variables, and the elements for a pager, with which it may give more links."""
        can_reread, lacking = len(code) <= _LONGEST_TO_REREAD, loading.reader.interpreter.lacking
        self._needs = set(lacking) if can_reread and loading.lacks_links else set()
        self.pager_holders = _pager_holders(code) if can_reread else []
        self.builds_on_pages = bool(self._needs or self.pager_holders)
        # Another file may define what it calls.
        self.calls = {name for name, _ in loading.reader.interpreter.calls if name in lacking}
        self.code = code if can_reread and (self.builds_on_pages or self.calls) else ""

    def _take_definitions(self, code: str, loading: Loading) -> None:
        reader, functions = loading.reader, loading.reader.interpreter.functions
        self.asking = set(filter(loading.cautions.asks, functions))
        self.leading = {name for name, count in functions.items() if _leads(reader, name, count)}
        self.variables = {
            name: values
            for name, values in loading.variables.items()
            # Each function holds all the file's tokens.
            if (self.leading if name in functions else _is_short(values))
        }
        names = _NAME.findall(code) if self.leading or self.builds_on_pages else ()
        self.uses = set(names) - functions.keys()  # a page may give these a value
        if not self.leading:  # no page can build more of it
            self._menu = []

    @property
    def size(self) -> int:
        """About what it holds in memory, in characters of code."""
        is_kept = self.is_useful or self.code
        return self._length if is_kept else _LONGEST_VALUE * len(self.variables)

    @property
    def has_links(self) -> bool:
        return bool(self._written or self._mentioned or self.pager_calls)

    @property
    def is_useful(self) -> bool:
        return self.has_links or bool(self.leading or self.builds_on_pages or self.includes)

    def links(self, base: Url, page: ScriptReader) -> list[Guess]:
        """Returns its own links, for a page whose relative links start from `base`. `page` has
        read that page's scripts, which may have built the file's menu.

        A relative address that it writes as no link cannot be meant for every folder of a large
        site. So it is tried above the file, and in the first few other folders.
        """
        folder = base.path[: base.path.rfind("/") + 1]
        is_above = self._url.path.startswith(folder)
        if not is_above and len(self._folders) < _MOST_FOLDERS:
            self._folders.add(folder)
        is_tried = is_above or folder in self._folders
        links = [one for one in self._written if one[1]]
        others = [*(one for one in self._written if not one[1]), *self._mentioned]
        others += self._entries_built_by(page)
        return links + [
            one for one in others if _IS_ROOTED.match(one[0]) or (is_tried and one[0][0] != "?")
        ]

    def _entries_built_by(self, reader: ScriptReader) -> list[Guess]:
        """An entry counts if code that ran has it, and neither sends it nor asks first."""
        if not self._menu:
            return []
        built = {one for _, findings in reader.findings for one in findings.strings}
        built -= reader.interpreter.confirmed
        return [one for one in self._menu if one[0] in built]

    def loaded_with(self, variables: Variables) -> Loading | None:
        """Reads it again, if it needs some of these. Most pages give it what the last one did."""
        given = {name: variables[name] for name in self._needs if name in variables}
        if not given:
            return None
        if not (last := self._last) or last[0] != given:
            last = self._last = given, Loading(self.code, given)
        return last[1]


def _opened_by_clicks(interpreter: Interpreter) -> list[Guess]:
    """The page may lack the button, whose label would tell a link from a command. So only a
    static page counts.
    """
    targets = [one for findings in interpreter.clicks() for one in findings.targets]
    plain = (one for one in targets if is_url(one) and is_static_page(one) and "?" not in one)
    return [(one, None) for one in plain if one not in interpreter.confirmed]


def _is_short(values: Sequence[object]) -> bool:
    texts = [one for one in values if isinstance(one, str | int)]
    return len(texts) == len(values) and sum(len(str(one)) for one in texts) <= _LONGEST_VALUE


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
