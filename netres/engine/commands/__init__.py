"""Scrapy commands that exit non-zero, with one line, when a crawl could not do its job."""
