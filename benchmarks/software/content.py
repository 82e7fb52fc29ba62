"""What is published on each site."""

from random import Random
from typing import NamedTuple

from netres.demo.documents import make_pdf
from netres.demo.prose import TOPICS, Writer, coin


class Article(NamedTuple):
    name: str  # one word, which is in this article's text and in no other
    title: str
    paragraphs: list[str]
    category: str
    next: str  # the name of an article that it links to
    pdf: str | None

    @property
    def mark(self):
        return f"Filed as {self.name.lower()}mark."


def _article(number):
    writer = Writer(Random(number), "zh" if number % 4 == 3 else "en", number % TOPICS)
    name, pdf = coin(number + 1), f"notes{number}.pdf" if number < 3 else None
    article = Article(
        name, writer.title(), [], f"Part{number % 3}", coin((number + 1) % 20 + 1), pdf
    )
    return article._replace(paragraphs=[*writer.paragraphs(3), article.mark])


ARTICLES = [_article(number) for number in range(20)]
PDFS = {one.pdf: make_pdf(one.title, f"Notes on {one.name}") for one in ARTICLES if one.pdf}
