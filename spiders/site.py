"""The given types from one URL and everything below it."""

from spiders import combined


class SiteSpider(combined.CombinedSpider):
    name = "site"
    scope = "prefix"
