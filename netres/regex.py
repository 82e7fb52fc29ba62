"""Regular expressions that are compiled on first use.

They are for large or seldom needed patterns: compiling them all would slow every start.
"""

import re
from typing import Any, AnyStr, cast


class _Lazy:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Runs once for each name: the compiled pattern's own method then stands in its place."""
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, for a constant. Call its methods: `re`'s functions do not take it."""
    return cast("re.Pattern[AnyStr]", _Lazy(pattern, flags))
