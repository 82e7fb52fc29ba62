"""Filters that keep a crawl from asking the catalog about every link."""
