"""A question and its answers, whichever site they came from."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    votes: int | None = None  # None: the site does not say
    accepted: bool = False
    author: str | None = None
    author_url: str | None = None
    url: str | None = None
    license: str | None = None


@dataclass(frozen=True, slots=True)
class Question:
    title: str
    text: str = ""
    tags: tuple[str, ...] = ()
    answers: tuple[Answer, ...] = ()
    votes: int | None = None
    author: str | None = None
    author_url: str | None = None
    license: str | None = None

    @property
    def solved(self) -> bool:
        return any(answer.accepted for answer in self.answers)

    @property
    def full_text(self) -> str:
        """What keywords are matched against: the question and its answers, without the menus."""
        parts = [self.title, self.text, " ".join(self.tags), *(a.text for a in self.answers)]
        return "\n\n".join(filter(None, parts))

    def to_json(self) -> dict[str, Any]:
        data = asdict(self)
        return data | {"tags": [*self.tags], "answers": [*data["answers"]], "solved": self.solved}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Question":
        fields = {key: value for key, value in data.items() if key != "solved"}
        fields["tags"] = tuple(data["tags"])
        fields["answers"] = tuple(Answer(**answer) for answer in data["answers"])
        return cls(**fields)
