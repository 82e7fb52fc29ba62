"""The errors that a user meets. Each message is one line: the cause, then the remedy."""


class NetresError(Exception):
    """netres cannot do what was asked, and trying again will not help."""


class Unavailable(NetresError):
    """A server is out of reach. A running crawl waits for it; a starting one gives up."""


class StoreError(NetresError):
    """The disk or the file store refused a write."""
