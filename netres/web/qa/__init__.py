"""Questions and answers: what a page of a Q&A site holds, and where to go from it."""

from netres.web.qa.profile import Profile
from netres.web.qa.question import Answer, Question
from netres.web.qa.reader import Profiles
from netres.web.qa.reading import Reading
from netres.web.qa.wander import wanders

__all__ = ["Answer", "Profile", "Profiles", "Question", "Reading", "wanders"]
