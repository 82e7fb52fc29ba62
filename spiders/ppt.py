"""PowerPoint files (ppt and pptx) from course sites: those in universities.toml, or any seeds."""

from spiders.courses import CourseSpider


class PptSpider(CourseSpider):
    name = "ppt"
    types = ("ppt",)
