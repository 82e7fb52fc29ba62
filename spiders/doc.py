"""Word files (doc, docx and RTF) from course sites: those in universities.toml, or any seeds."""

from spiders.courses import CourseSpider


class DocSpider(CourseSpider):
    name = "doc"
    types = ("doc",)
