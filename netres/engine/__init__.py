"""The Scrapy glue: scheduler, downloader and the worker behind them."""
