"""What a page's markup and scripts show of a link that does something, whatever its URL says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from urllib.parse import unquote

from propcache import cached_property
from turbohtml import Element

from netres.html.dom import Script
from netres.links.actions import verb_in
from netres.links.jstokens import called_names, is_name, string_of, tokenize

__all__ = ["Caution", "Cautions"]

_MOST_TOKENS = 300_000  # of a page's scripts
_MOST_ATTRIBUTES = 100
_ASKS = re.compile(r"confirm|areyousure|^swal\b", re.IGNORECASE)
_ASKS_AS_A_WORD = re.compile(r"(?<![a-z])(?:confirm(?:ation)?|ajaxtodo)(?![a-z])", re.IGNORECASE)
_CHECKS = re.compile(r"^(?:check|chk|ask|sure|is)_?", re.IGNORECASE)  # checkDel() asks, as a rule
_POSTS_ITSELF = re.compile(r"\.(?:post|put|patch|delete)\(\s*this\.href")
_HANDLERS = ("onclick", "ondblclick", "onmousedown", "onchange", "onsubmit")
_STYLES = ("class", "target", "data-toggle", "data-bs-toggle", "data-modal", "data-action")
_METHODS = ("post", "put", "patch", "delete")
_METHOD_NAME = re.compile(r"(?:data-)?(?:hx|ic)-(?:post|put|patch|delete)(?:-to|-from)?")  # htmx
_LISTENS = re.compile(r"\.(?:click|on|bind|live|delegate|addEventListener|onclick|forEach|each)$")
_CLASS_OR_ID = re.compile(r"(?:^|[\s>])\w*+([.#][\w-]++)$")  # the end of a selector
_FINDERS = {"$": "", "jQuery": "", "querySelector": "", "querySelectorAll": ""}
_FINDERS |= {"getElementById": "#", "getElementsByClassName": "."}


class Caution(StrEnum):
    """The gravest comes first. A `visited` row keeps the value."""

    CONFIRM = "confirm"
    METHOD = "method"
    ACTING_FORM = "acting_form"  # a form whose button or fields name an action
    VOTE = "vote"
    FORM = "form"


class Cautions:
    """Reads the elements of one page."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self._scripts = scripts
        self._known: dict[tuple[Element, bool], Caution | None] = {}  # many links share a parent

    def of(self, link: Element) -> Caution | None:
        """Returns the link's gravest caution.

        A click on a link is also one on the icon in it, and on the cell around it.
        """
        nodes = [link, *islice(link.iter_elements(), 3)]
        if isinstance(link.parent, Element) and link.parent.tag != "body":
            nodes.append(link.parent)
        found = [self._marked(node, node is link) for node in nodes]
        return next(caution for caution in Caution if caution in found) if any(found) else None

    def asks(self, function: str) -> bool:
        """Says whether a call of this name asks the user first, itself or through other
        functions.
        """
        return bool(_ASKS.search(function)) or function.rpartition(".")[2] in self._asking

    def _handler_asks(self, code: str) -> bool:
        """Says whether the code asks the user first.

        The function may be in another file, so a name such as checkDel is a sign too.
        """
        for function in called_names(code):
            verb = verb_in(_CHECKS.sub("", function)) if "." not in function else None
            if self.asks(function) or (verb and verb.is_plain and verb.action == "delete"):
                return True
        return False

    def _marked(self, node: Element, is_link: bool) -> Caution | None:
        if (node, is_link) not in self._known:
            names = islice(node.attrs, _MOST_ATTRIBUTES)
            pairs = [(name, (node.attr(name) or "")[:2000]) for name in names]
            found = None
            if any(self._confirms(name, value, is_link) for name, value in pairs):
                found = Caution.CONFIRM
            elif node.tag != "form" and any(_names_a_method(*pair) for pair in pairs):
                found = Caution.METHOD
            self._known[node, is_link] = found
        return self._known[node, is_link]

    def _confirms(self, name: str, value: str, is_link: bool) -> bool:
        if "confirm" in name:  # data-confirm, data-turbo-confirm, hx-confirm, wire:confirm
            return value.lower() != "false"
        if name in _HANDLERS or name.endswith(("click", "click.prevent")):
            return self._handler_asks(value)
        if name == "href" and value.lstrip().lower().startswith("javascript:"):
            return self._handler_asks(unquote(value))
        if not is_link:
            return False
        mark = {"class": ".", "id": "#"}.get(name)
        if mark and any(mark + word in self._asking for word in value.split()):
            return True
        return name in _STYLES and _ASKS_AS_A_WORD.search(value) is not None

    @cached_property
    def _asking(self) -> set[str]:
        """Returns the page's functions that ask, and the classes and ids whose click listeners
        do.
        """
        codes = [one.code for one in self._scripts if one.is_program and not one.is_library]
        if not any(map(_ASKS.search, codes)):
            return set()
        users = defaultdict(set)
        for user, used in _uses(tokenize("\n;".join(codes), _MOST_TOKENS)):
            users["confirm" if _ASKS.search(used) else used.rpartition(".")[2]].add(user)
        found: set[str] = set()
        waiting = ["confirm"]
        while waiting:
            new = users.pop(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found


def _names_a_method(name: str, value: str) -> bool:
    if name.endswith(("method", "verb")):  # data-method, data-turbo-method, data-ajax-method
        return value.strip().lower() in _METHODS
    return bool(_METHOD_NAME.fullmatch(name) or (name in _HANDLERS and _POSTS_ITSELF.search(value)))


def _uses(tokens: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a function or a listener's selector, and a function that it calls."""
    owners = [""]  # for each bracket that is open
    coming, depth = "", 0  # the owner of the next block that opens at this depth
    for at, token in enumerate(tokens[:-1]):
        after = tokens[at + 1]
        if token in ("(", "[", "{"):
            is_its = coming and len(owners) == depth
            owners.append(coming if is_its else owners[-1])
            coming = "" if is_its and token == "{" else coming
        elif token in (")", "]", "}"):
            del owners[max(1, len(owners) - 1) :]
            coming = "" if len(owners) < depth else coming
        elif token == ";" and len(owners) == depth:
            coming = ""
        elif owner := _owner(tokens, at):
            coming, depth = owner, len(owners)
        elif is_name(token.lstrip(".")) and (after == "(" or owners[-1][:1] in (".", "#")):
            # A listener may be given by its name, and an arrow function may have no block.
            user = (coming if len(owners) == depth else "") or owners[-1]
            if user:
                yield user, token


def _owner(tokens: list[str], at: int) -> str:
    """Returns the name of the function, or the class or id of the listener, that begins at this
    token.
    """
    token, ahead = tokens[at], [*tokens[at + 1 : at + 6], "", "", "", ""]
    name = token.rpartition(".")[2]
    if at and tokens[at - 1] == "function" and is_name(token):
        return name
    if ahead[0] in ("=", ":") and (ahead[1] == "function" or "=>" in ahead[2:5]):
        return name if is_name(token) and not name.startswith("on") else ""
    if ahead[0] != "(" or not ahead[1].startswith(("'", '"')):
        return ""
    if name in _FINDERS and ahead[2] == ")" and _LISTENS.search(ahead[3]):
        selector = _FINDERS[name] + string_of(ahead[1])
    elif name == "on" and ahead[2] == "," and ahead[3].startswith(("'", '"')):
        selector = string_of(ahead[3])  # $(document).on('click', '.delete', ...)
    else:
        return ""
    found = _CLASS_OR_ID.search(selector[-200:])
    return found[1] if found else ""
