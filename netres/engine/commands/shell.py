"""`scrapy shell`."""

from scrapy.commands import shell

from netres.engine import stock


class Command(stock.WithStockComponents, shell.Command):
    pass
