"""PDF files from course sites: those in universities.toml, or any seeds."""

from spiders.courses import CourseSpider


class PdfSpider(CourseSpider):
    name = "pdf"
    types = ("pdf",)
