"""`scrapy fetch`."""

from scrapy.commands import fetch

from netres.engine import stock


class Command(stock.WithStockComponents, fetch.Command):
    pass
