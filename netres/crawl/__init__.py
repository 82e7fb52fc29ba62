"""A crawl's life, with no Scrapy in it."""
