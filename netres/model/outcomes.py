"""What can become of a URL, and the types that an item can have."""

from enum import StrEnum

from netres.messages import say

HTML_TYPES = ("webpage", "quiz")
DOCUMENT_TYPES = ("pdf", "doc", "ppt")
MEDIA_TYPES = ("image", "video")
PAGE_TYPES = (*HTML_TYPES, *DOCUMENT_TYPES, *MEDIA_TYPES)


class Outcome(StrEnum):
    QUEUED = "queued"
    STORED = "stored"
    FOLLOWED = "followed"
    REDIRECTED = "redirected"
    KEYWORD_MISS = "keyword_miss"
    DROPPED = "dropped"
    UNSOLVED = "unsolved"
    WRONG_TYPE = "wrong_type"
    ROBOTS = "robots"
    BLOCKED = "blocked"
    OUT_OF_SCOPE = "out_of_scope"
    SKIPPED_SUFFIX = "skipped_suffix"
    DENIED = "denied"
    REDUNDANT = "redundant"
    SURPLUS = "surplus"
    TOO_DEEP = "too_deep"
    TOO_LARGE = "too_large"
    TRAP = "trap"
    PRIVATE_ADDRESS = "private_address"
    HTTP_ERROR = "http_error"
    BAD_GUESS = "bad_guess"
    FAILED = "failed"
    GONE = "gone"
    NOT_ARCHIVED = "not_archived"
    IMPORTED = "imported"
    REMOVED = "removed"
    UNKNOWN = "unknown"


class ClosedBy(StrEnum):
    """Why a URL is kept out, where that is netres' own guess or a limit: `visited.closed_by`."""

    SOFT_404 = "soft_404"
    PROBE = "probe"
    CALENDAR = "calendar"
    SESSION_ID = "session_id"
    REPEATING_PATH = "repeating_path"
    OFF_TOPIC = "off_topic"
    NO_CONTENT = "no_content"
    SHAPE = "shape"
    HOST_LIMIT = "host_limit"
    GOAL = "goal"
    TRIAL = "trial"
    PARKED = "parked"
    WORSE = "worse"
    ACTION = "action"

    def of(self, subject: str) -> str:
        return f"{self}:{subject}"


MEANINGS = {
    Outcome.QUEUED: say("is_queued", "waiting to be fetched"),
    Outcome.STORED: say("is_stored", "in the collection"),
    Outcome.FOLLOWED: say("is_followed", "read for its links only"),
    Outcome.REDIRECTED: say("is_redirected", "leads to another URL"),
    Outcome.KEYWORD_MISS: say("is_keyword_miss", "its text did not match the keywords"),
    Outcome.DROPPED: say("is_dropped", "a pipeline or another component of yours dropped it"),
    Outcome.UNSOLVED: say("is_unsolved", "a question with no accepted answer"),
    Outcome.WRONG_TYPE: say("is_wrong_type", "not a type that this crawl collects"),
    Outcome.ROBOTS: say("is_robots", "barred by robots.txt"),
    Outcome.BLOCKED: say("is_blocked", "the site refused us or served a captcha"),
    Outcome.OUT_OF_SCOPE: say("is_out_of_scope", "outside the crawl's scope"),
    Outcome.SKIPPED_SUFFIX: say("is_skipped_suffix", "its suffix is skipped"),
    Outcome.DENIED: say(
        "is_denied", "kept out by a rule that you gave, or it may change something"
    ),
    Outcome.REDUNDANT: say("is_redundant", "a site's machinery, or another view of a page"),
    Outcome.SURPLUS: say("is_surplus", "not needed for the plan's goals"),
    Outcome.TOO_DEEP: say("is_too_deep", "too many links from a seed"),
    Outcome.TOO_LARGE: say("is_too_large", "past a size limit"),
    Outcome.TRAP: say("is_trap", "part of an endless run of like pages"),
    Outcome.PRIVATE_ADDRESS: say("is_private_address", "a private address that no seed names"),
    Outcome.HTTP_ERROR: say("is_http_error", "the server answered with an error"),
    Outcome.BAD_GUESS: say(
        "is_bad_guess", "a script or a form seemed to lead here, and there is no such page"
    ),
    Outcome.FAILED: say("is_failed", "could not be fetched or read"),
    Outcome.GONE: say("is_gone", "collected once, now removed from its site"),
    Outcome.NOT_ARCHIVED: say("is_not_archived", "the archive has no good capture of it"),
    Outcome.IMPORTED: say("is_imported", "listed as never to be fetched"),
    Outcome.REMOVED: say("is_removed", "taken down with `netres remove`"),
    Outcome.UNKNOWN: say("is_unknown", "no crawl has met it"),
}

SHELL = say("shell", "it is empty until its scripts run")  # a remark on a page that was read
STILL_SHELL = say("still_shell", "it is empty though its scripts have run")
POSTBACK = say("postback", "its list goes on behind a pager that posts a form or runs a script")
GUESSES_CUT = say(
    "guesses_cut", "it may have more links: its scripts and forms were cut at a limit"
)
SCRIPT_UNREAD = say("script_unread", "it may lack links: its site failed to send a script file")
SCRIPT_BARRED = say(
    "script_barred", "it may lack links: robots.txt or a rule of the crawl bars a script file"
)
SCRIPT_UNASKED = say(
    "script_unasked", "one of its scripts was not read, as it is a program that may count the visit"
)
UNANSWERED = say("unanswered", "it may lack text: its site failed a request of its scripts")
UNSENT = say(
    "unsent", "it may lack text: a request of its scripts was not sent, as it may change something"
)

# The server gave us what the URL holds, whatever we then did with it.
READ = frozenset(
    {
        Outcome.STORED,
        Outcome.FOLLOWED,
        Outcome.KEYWORD_MISS,
        Outcome.DROPPED,
        Outcome.REDUNDANT,
        Outcome.UNSOLVED,
        Outcome.WRONG_TYPE,
    }
)


def page_too_large(most: int) -> str:
    return say("page_too_large", "the page is over {most:,} bytes", most=most)


def kept_as_it_was(detail: str) -> str:
    """Returns the detail of a URL whose stored copy stays, though its last fetch went wrong."""
    return say("kept_as_it_was", "kept as it was; the last look: {detail}", detail=detail)
