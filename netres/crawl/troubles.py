"""The ways in which a fetch ends with no usable reply."""

from enum import Enum, auto


class Trouble(Enum):
    UNREACHABLE = auto()  # no such name, or a refused or dropped connection
    CERTIFICATE = auto()
    TIMEOUT = auto()  # before the reply began
    CUT = auto()
    DRIP = auto()
    PRIVATE = auto()
    TOO_LARGE = auto()
    UNWANTED = auto()
    ABORTED = auto()  # by this worker, which is stopping


class FetchError(Exception):
    def __init__(self, trouble: Trouble, detail: str = "") -> None:
        super().__init__(detail)
        self.trouble = trouble
        self.detail = detail
