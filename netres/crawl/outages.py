"""Says once that a server is away, and once that it is back."""

import logging
import time

from netres.errors import Unavailable

logger = logging.getLogger("netres")


class Outages:
    def __init__(self) -> None:
        self._causes: dict[str, str] = {}
        self._since = 0.0

    def began(self, activity: str, error: Unavailable) -> None:
        if not self._causes:
            self._since = time.monotonic()
            logger.warning("Waiting, with nothing lost: %s", error)
        self._causes[activity] = str(error)

    def ended(self, activity: str) -> None:
        if self._causes.pop(activity, None) and not self._causes:
            logger.warning("Going on after waiting %.0f s", time.monotonic() - self._since)

    def any(self, activity: str) -> bool:
        return activity in self._causes

    @property
    def cause(self) -> str:
        return next(iter(self._causes.values()), "")
