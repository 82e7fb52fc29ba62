"""The Scrapy signals that netres adds, with their arguments."""

closing = object()  # the engine starts to close, so downloads need not be waited for
request_sent = object()  # (request) its bytes have left this machine
request_failed = object()  # (request, error) it will not reach its callback
