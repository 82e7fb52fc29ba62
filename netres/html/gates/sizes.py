"""How much a page says. Sizes are in UTF-8 bytes.

A Chinese character says about as much as three letters, and has three bytes.
"""

MOST_CHARS = 4000  # of a whole page, with its menus: a longer one is never a stand-in
MOST_FIELDS = 100
A_CLAUSE = 18
A_FEW_WORDS = 20
A_NOTICE = 300
A_PAGE_OF_HELP = 1500
FEW_LINKS = 12


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))
