"""Works out the strings that a script builds, and where it sends the browser. Nothing is run.

It knows literals, `+`, `?:`, variables, counted loops and the page's own functions. An expression
has a list of possible values, since a loop or a menu gives many; any other part of it is `UNKNOWN`.
"""

import re
from collections.abc import Callable, Iterable
from itertools import islice, pairwise, product
from typing import NamedTuple, TypeVar

from netres.links.jstokens import is_name, string_of, tokenize

__all__ = ["MOST_VALUES", "UNKNOWN", "Findings", "Interpreter", "Variables"]

UNKNOWN = "\0"  # no page's text has it

MOST_VALUES = 500
_MOST_DEPTH = 30
_MOST_CHARS = 200_000  # of one string
_LARGEST_NUMBER = 2**53
_STEPS = 400_000  # for a whole page: tokens read, values made, and hundreds of characters handled
_LONGEST_WAIT = 30_000  # milliseconds; a later jump ends a session

_FRAME = r"(?:window|self|top|parent|document|frames\[\w*\])\."
_WINDOW = rf"(?:{_FRAME}(?:(?!{_FRAME})\w+\.)?)*"  # a name has one reading, so none is tried twice
_LOCATION = re.compile(rf"{_WINDOW}location(?:\.href)?")
_GOES = re.compile(rf"{_WINDOW}(?:location\.(?:assign|replace)|navigate)")
_OPENS = re.compile(rf"{_WINDOW}(?:open|showModalDialog)")
_AT_LOAD = re.compile(
    r"\$|jQuery|.*\b(?:ready|addEventListener|attachEvent|setTimeout|setInterval|on|bind)"
)
_LOADS_MODULES = ("layui.use", "seajs.use", "require")  # and then runs its last argument
_LOAD_EVENTS = ("load", "onload", "DOMContentLoaded")
_KEEPS_ITS_ARGUMENT = frozenset({"encodeURI", "decodeURI", "unescape", "String", "parseInt"})
# Their arguments are sent to a server or a counter, and are no pages.
_SENDS = re.compile(
    r"(?i)ajax|\b(?:post|fetch|send)$|beacon|axios|getjson|track|^_?g(?:a|aq|tag)\b|_hmt|_paq"
)
_GETS = re.compile(r"\.(?:get|load|getScript)$")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRANCHES = frozenset({"if", "else", "switch", "while", "catch"})
_BEFORE_A_BLOCK = _BRANCHES | {"function", "with"}  # any other name(a, b) { starts a method
_OTHER_OPERATORS = frozenset({"*", "/", "%", "==", "!=", "<", ">", "<=", ">=", "&&", "||"})


class _Function(NamedTuple):
    parameters: list[str]
    tokens: list[str]
    start: int  # after its "{"
    is_wrapper: bool = False  # a method or an arrow, which often only hands its arguments on


_Values = list[str | int | _Function]
Variables = dict[str, _Values]
_T = TypeVar("_T")


class Findings(NamedTuple):
    strings: list[str]  # every string that was built
    arguments: list[str]  # those given to a function whose use of them is not known
    targets: list[str]  # where it may send the browser
    redirects: list[tuple[int, str]]  # where it does so whatever happens: milliseconds, URL
    filled: dict[str, str]  # the values that it gives to fields, by their name or id
    sent: list[str]  # the names of its calls that send something to a server

    @property
    def unsent(self) -> list[str]:
        """Returns its strings, or none if it sends something: what it sends is no page."""
        return [] if self.sent else self.strings


class _ExhaustedError(Exception):
    pass


def _is_known(value: str | int | _Function) -> bool:
    return isinstance(value, int) or (isinstance(value, str) and UNKNOWN not in value)


class Interpreter:
    """One page's. Variables and functions last from one script to the next."""

    def __init__(self, asks: Callable[[str], bool], only_what_runs: bool = False) -> None:
        """`asks` tells the functions that ask the user for confirmation.

        With `only_what_runs`, a function is read only when it is called, and what a script gets
        in the background counts as sent.
        """
        self._only_what_runs = only_what_runs
        self.confirmed: set[str] = set()  # the strings that are used only after such a question
        self._asks = asks
        self.variables: Variables = {}
        self.lacking: set[str] = set()  # with `only_what_runs`: the names used with no value
        self.calls: list[tuple[str, list[_Values]]] = []
        self.has_stopped = False  # some code was left unread
        self.has_cut_values = False  # some expression had more than MOST_VALUES
        self._steps = _STEPS

    def read(self, code: str, choices: list[str] | None = None) -> Findings:
        """`choices` are a menu's options: what any `.value` in the code may be."""
        self._found = Findings([], [], [], [], {}, [])
        self._choices: _Values = [*(choices or [UNKNOWN])]
        self._tokens, self._at = tokenize(code, self._steps), 0
        self._depth = self._wait = 0
        self._is_sure = True  # whether the code being read runs without any condition
        self._is_called = True  # False in a function that is read only because it stands there
        self._has_asked = False  # the function being read has asked for confirmation
        self._running: set[int] = set()
        self.has_stopped |= len(self._tokens) >= self._steps
        try:
            if self._only_what_runs:
                self._hoist()
            self._sequence("")
        except _ExhaustedError:
            self.has_stopped = True
        return self._found

    @property
    def functions(self) -> dict[str, int]:
        """Returns the functions that have been defined, each with its number of parameters."""
        firsts = ((name, values[0]) for name, values in self.variables.items())
        return {name: len(one.parameters) for name, one in firsts if isinstance(one, _Function)}

    def clicks(self) -> list[Findings]:
        """Runs each click listener that the code has set."""
        listeners = [values for name, values in self.variables.items() if name.endswith(".onclick")]
        listeners += [
            arguments[-1]
            for name, arguments in self.calls
            if arguments and (name.endswith(".click") or arguments[0][0] in ("click", "onclick"))
        ]
        found = []
        for listener in listeners:
            self.variables["$$listener"] = listener
            found.append(self.read("$$listener()"))
        return found

    def _hoist(self) -> None:
        """A function may be called above its definition."""
        for at, (token, after) in enumerate(pairwise(self._tokens)):
            if token == "function" and is_name(after):
                self._at = at + 1
                self._function()
        self._at = 0

    def _peek(self, ahead: int = 0) -> str:
        try:
            return self._tokens[self._at + ahead]
        except IndexError:
            return ""

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0 or self._depth > _MOST_DEPTH:
            raise _ExhaustedError

    def _capped(self, values: Iterable[_T]) -> list[_T]:
        some = [*islice(values, MOST_VALUES + 1)]
        self.has_cut_values |= len(some) > MOST_VALUES
        return some[:MOST_VALUES]

    def _sequence(self, closer: str, owner: str = "") -> list[_Values]:
        """Reads statements, arguments or members, up to `closer`.

        The methods of an object that is given to the variable `owner` are kept under its name.
        """
        found = []
        was_sure = self._is_sure
        while token := self._peek():
            if token in (closer, ",", ";"):
                self._spend(1)
                self._at += 1
                if token == closer:
                    break
                continue
            # Past a branch nothing in the block is sure: it may have returned.
            self._is_sure &= token not in _BRANCHES
            if token == "for" and self._peek(1) == "(":
                self._loop()
            elif closer == "}" and (length := self._method_head(owner)):
                self._at += length
                self.variables[f"{owner}.{token}"] = [self._function()._replace(is_wrapper=True)]
            else:
                found.append(values := self._expression())
                self._keep(values)
        self._is_sure = was_sure
        return found

    def _method_head(self, owner: str) -> int:
        """Returns how many tokens come before the "(" of a method that starts here, or 0."""
        name, ahead = self._peek(), self._tokens[self._at + 1 : self._at + 30]
        if owner and ahead[:2] == [":", "function"]:
            return 3
        if ahead[:1] != ["("] or ")" not in ahead or name in _BEFORE_A_BLOCK or not is_name(name):
            return 0
        end = ahead.index(")")
        return int(ahead[end + 1 : end + 2] == ["{"] and "(" not in ahead[1:end])

    def _keep(self, values: _Values) -> None:
        strings = [one for one in values if isinstance(one, str) and one != UNKNOWN]
        self._spend(len(values) - 1 + sum(map(len, strings)) // 100)
        self._found.strings.extend(strings)
        if self._has_asked:
            self.confirmed.update(strings)

    def _loop(self) -> None:
        """for (var i = 1; i < 9; i++) gives `i` all its values at once."""
        self._at += 2 + (self._peek(2) in ("var", "let"))
        self._depth += 1
        name, first = self._peek(), self._expression()[0]
        values: _Values = []
        if (self._peek(), self._peek(1)) == (";", name) and (test := self._peek(2)) in ("<", "<="):
            self._at += 3
            last = self._sum()[0]
            if isinstance(first, int) and isinstance(last, int):
                values = self._capped(range(first, last + (test == "<=")))
        self._sequence(")")
        self._depth -= 1
        self.variables[name] = values or [UNKNOWN]

    def _expression(self) -> _Values:
        self._depth += 1
        assigned = []  # a = b = c may be of any length, so it is read in a loop
        while self._peek(1) in ("=", "+=") and is_name(self._peek()):
            self._spend(1 + len(self._peek()) // 100)
            assigned.append((self._peek(), self._peek(1)))
            self._at += 2
        values, was_sure = self._sum(), self._is_sure
        while self._peek() in _OTHER_OPERATORS:
            self._at += 1
            self._is_sure = False
            self._keep(self._expression() if self._peek(1) == "=" else self._sum())
            values = [UNKNOWN]
        if self._peek() == "?":
            self._at += 1
            self._is_sure = False
            values = self._expression()
            self._at += self._peek() == ":"
            values = self._capped(values + self._expression())
        self._is_sure = was_sure
        for name, operator in reversed(assigned):
            self._assign(name, values, operator)
        self._depth -= 1
        return values

    def _assign(self, name: str, values: _Values, operator: str) -> None:
        if operator == "+=":
            # What is appended to a variable is mostly markup, which is read piece by piece.
            values = self._add(self.variables.get(name, [UNKNOWN]), values, "+")
            if isinstance(values[0], str) and "<" in values[0]:
                values = [UNKNOWN]
            self.variables[name] = values
        elif _LOCATION.fullmatch(name):
            self._go(values)
        else:
            self.variables[name.removeprefix("window.")] = values
            if name.endswith(".value"):
                self._fill(name.removesuffix(".value").rpartition(".")[2], values)
            if name.endswith("onload") and isinstance(values[0], _Function):
                self._enter(values[0], [])

    def _fill(self, field: str, values: _Values) -> None:
        if _is_known(values[0]):
            self._found.filled[field] = str(values[0])

    def _sum(self) -> _Values:
        values = self._term()
        while (operator := self._peek()) in ("+", "-"):
            self._at += 1
            values = self._add(values, self._term(), operator)
        return values

    def _add(self, left: _Values, right: _Values, operator: str) -> _Values:
        sums: _Values = []
        # Lists of one length come from one loop or menu, so their values go in pairs.
        pairs = zip(left, right, strict=True) if len(left) == len(right) else product(left, right)
        for a, b in self._capped(pairs):
            if isinstance(a, int) and isinstance(b, int):
                number = a + b if operator == "+" else a - b
                sums.append(number if abs(number) < _LARGEST_NUMBER else UNKNOWN)
            elif operator == "-" or a == b == UNKNOWN or _Function in (type(a), type(b)):
                sums.append(UNKNOWN)
            else:
                sums.append(text if len(text := f"{a}{b}") <= _MOST_CHARS else UNKNOWN)
                self._spend(len(text) // 100)
        self._spend(len(sums))
        return sums

    def _term(self) -> _Values:
        token = self._peek()
        self._spend(1 + len(token) // 100)
        if token in ("", ",", ";"):
            return [UNKNOWN]
        self._at += 1
        values: _Values = [UNKNOWN]
        if token[0] in "'\"`":
            values = self._literal(token)
        elif token.isdecimal():
            return [int(token[:12])]
        elif token == "function":
            values = [self._function()]
        elif token in _CLOSERS:
            is_assigned = token == "{" and self._at > 2 and self._peek(-2) == "="
            owner = self._peek(-3).removeprefix("window.") if is_assigned else ""
            start, inner = self._at, self._sequence(_CLOSERS[token], owner)
            if self._peek() == "=>" and token == "(":
                return [self._arrow([*filter(is_name, self._tokens[start : self._at])])]
            values = inner[0] if token == "(" and len(inner) == 1 else values
            if token == "{":
                return values
        elif not is_name(token) or token in _BRANCHES:
            return values
        elif self._peek() == "=>":
            return [self._arrow([token])]
        elif token.endswith(".value"):
            values = self._choices
        elif (name := token.removeprefix("window.")) in self.variables:
            values = self.variables[name]
        elif self._only_what_runs:
            self.lacking.add(name)
        return self._members(token, values)

    def _members(self, token: str, values: _Values) -> _Values:
        """Reads the calls, indexes and members after a term."""
        field = ""  # the last name in brackets, as in $('#page').val(2) and f['page'].value = 2
        while self._peek() in ("(", "[") or self._peek().startswith("."):
            self._spend(1 + (len(token) + len(self._peek())) // 100)
            self._at += 1
            after, ahead = self._peek(-1), self._peek()
            if after == "(" and token == ".val" and ahead != ")":
                for given in self._sequence(")")[:1]:
                    self._fill(field, given)
                values = [UNKNOWN]
            elif after.endswith(".value") and ahead == "=":
                self._at += 1
                self._fill(after.split(".")[-2] or field, values := self._expression())
            elif after.endswith(".onclick") and ahead == "=":
                self._at += 1
                self.calls.append((".click", [values := self._expression()]))
            elif after == "(":
                values = self._call(token, values[0])
            elif after == "[":
                self._sequence("]")
                values = [UNKNOWN]
            elif after not in (".call", ".apply"):
                token, values = after, self._choices if after.endswith(".value") else [UNKNOWN]
            if ahead.startswith(("'", '"')):
                field = string_of(ahead).lstrip("#")
        return values

    def _literal(self, token: str) -> _Values:
        text = string_of(token)
        if token[0] != "`" or "${" not in text:
            return [text]
        values: _Values = [""]
        for index, part in enumerate(re.split(r"\$\{([^{}]*)\}", text)):
            more = self.variables.get(part.strip(), [UNKNOWN]) if index % 2 else [part]
            values = self._add(values, more, "+")
        return values

    def _function(self) -> _Function:
        name = self._peek() if is_name(self._peek()) else ""
        start = self._at = self._at + bool(name)
        while self._peek() not in ("", ")"):
            self._spend(1)
            self._at += 1
        parameters = [token for token in self._tokens[start : self._at] if is_name(token)]
        self._at += 2
        function = self._body(parameters)
        if name:
            self.variables[name] = [function]
        return function

    def _arrow(self, parameters: list[str]) -> _Function:
        self._at += 1
        has_block = self._peek() == "{"
        self._at += has_block
        if has_block:
            return self._body(parameters)._replace(is_wrapper=True)
        start, was_sure, self._is_sure = self._at, self._is_sure, False
        had_asked, found = self._has_asked, self._found
        if self._only_what_runs:
            self._found = Findings([], [], [], [], {}, [])
        self._keep(self._expression())
        self._is_sure, self._has_asked, self._found = was_sure, had_asked, found
        return _Function(parameters, self._tokens[start : self._at], 0, is_wrapper=True)

    def _body(self, parameters: list[str]) -> _Function:
        """Reads a function's body once where it stands, since any other script may call it."""
        function = _Function(parameters, self._tokens, self._at)
        if self._only_what_runs:
            self._skip_block()
            return function
        was = self._is_sure, self._is_called
        self._is_sure = self._is_called = False
        self._at = self._enter(function, [])
        self._is_sure, self._is_called = was
        return function

    def _skip_block(self) -> None:
        start, depth = self._at, 1
        while depth and (token := self._peek()):
            depth += (token == "{") - (token == "}")
            self._at += 1
        self._spend((self._at - start) // 10)

    def _enter(self, function: _Function, arguments: list[_Values]) -> int:
        """Reads a function's body, and gives the position after it."""
        if (mark := id(function)) in self._running:
            return self._at
        self._spend(len(function.parameters))
        had_asked = self._has_asked
        hidden = {name: self.variables.get(name, [UNKNOWN]) for name in function.parameters}
        self.variables |= {name: [UNKNOWN] for name in hidden}
        self.variables |= zip(function.parameters, arguments, strict=False)
        back, self._tokens, self._at = (self._tokens, self._at), function.tokens, function.start
        self._running.add(mark)
        self._sequence("}")
        self._running.remove(mark)
        self.variables |= hidden
        self._has_asked = had_asked
        end, (self._tokens, self._at) = self._at, back
        return end

    def _call(self, name: str, callee: str | int | _Function) -> _Values:
        strings = self._found.strings
        before, built_before = len(self._found.arguments), len(strings)
        if self._asks(name):  # before its arguments, which may hold what is done on a yes
            self._has_asked, self._is_sure = True, False
        arguments = self._sequence(")")
        first: _Values = arguments[0] if arguments else [UNKNOWN]
        given = (one for values in arguments for one in values if isinstance(one, str))
        self.calls.append((name, arguments))
        # With nothing new to go on, a second reading would only repeat the first.
        is_new = self._is_called or any(_is_known(values[0]) for values in arguments)
        if isinstance(callee, _Function) and is_new:
            self._enter(callee, arguments)
        if isinstance(callee, _Function) and not callee.is_wrapper:
            if not callee.parameters:  # it takes them from `arguments`, as Dreamweaver's do
                self._found.arguments.extend(given)
        elif _GOES.fullmatch(name):
            self._go(first)
        elif _OPENS.fullmatch(name):
            self._found.targets.extend(one for one in first if isinstance(one, str))
        elif name in _KEEPS_ITS_ARGUMENT or name == "encodeURIComponent":
            return first
        elif name.endswith(".val") and not arguments:
            return self._choices
        elif name in _LOADS_MODULES or (name == ".load" and isinstance(first[0], _Function)):
            self._run_later(name, arguments[-1:] or [first])
        elif name == "eval" or _AT_LOAD.fullmatch(name):
            self._run_later(name, arguments or [first])
        elif self._sends(name, first[0]):
            self._found.sent.append(name)
            del self._found.arguments[before:]
            strings[built_before:] = [one for one in strings[built_before:] if "<" in one]
        else:
            self._found.arguments.extend(given)
        return [UNKNOWN]

    def _sends(self, name: str, first: str | int | _Function) -> bool:
        method = first.upper() if name.endswith(".open") and isinstance(first, str) else ""
        if _SENDS.search(name) or method == "POST":
            return True
        return self._only_what_runs and bool(method == "GET" or _GETS.search(name))

    def _run_later(self, name: str, arguments: list[_Values]) -> None:
        """Runs the callback of a timer, or of the page's loading."""
        action, last = arguments[0][0], arguments[-1][0]
        was = self._is_sure, self._wait
        if name == "eval" or name.endswith(("setTimeout", "setInterval")):
            self._wait += last if isinstance(last, int) else 0
            self._is_sure &= self._wait <= _LONGEST_WAIT and (len(arguments) < 2 or last != UNKNOWN)
            if isinstance(action, str):
                action = _Function([], tokenize(action, self._steps), 0)
                self._spend(len(action.tokens))
        elif action in _LOAD_EVENTS and len(arguments) > 1:
            action = arguments[1][0]
        if isinstance(action, _Function) and (self._is_called or not action.start):
            self._enter(action, [])
        self._is_sure, self._wait = was

    def _go(self, values: _Values) -> None:
        self._keep(values)
        targets = [one for one in values if isinstance(one, str)]
        self._found.targets.extend(targets)
        if self._is_sure:
            self._found.redirects.extend((self._wait, target) for target in targets)
