"""Bytes in, values out: no I/O and no Scrapy."""
