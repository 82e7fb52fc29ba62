"""The earlier name of the status middleware, which a user's settings may hold."""

from netres.middlewares.status import StatusMiddleware as ReplyMiddleware

__all__ = ["ReplyMiddleware"]
