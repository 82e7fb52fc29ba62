"""`scrapy parse`."""

from scrapy.commands import parse

from netres.engine import stock


class Command(stock.WithStockComponents, parse.Command):
    pass
