"""One reader a document format. Each returns the stated title and the raw text."""

TEXT_CHARACTERS = 2_000_000  # about 1,000 pages; a reader may stop once it has this much
MARKUP_BYTES = 128 << 20  # the most markup that a reader holds in memory


class Locked(Exception):
    """The document needs a password."""


class TooLarge(Exception):
    """The document's markup is over MARKUP_BYTES."""
