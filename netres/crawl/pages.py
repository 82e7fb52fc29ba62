"""Notices that a fetched page is part of a trap, by what its referrer's read left behind."""

from netres.crawl.visit import Visit
from netres.outcomes import MEDIA_TYPES, Outcome
from netres.rules import traps
from netres.web.page import Page
from netres.web.urls import parse


def is_trap(visit: Visit, page: Page) -> bool:
    """Settles the visit if it is one. Either way, leaves what the page's links are compared to."""
    task, before = visit.task, visit.task.referrer_memory
    data = (traps.without_own_path(page.text, page.url) or page.html).encode()
    likeness = traps.digest(data).hex()
    shape, streak = traps.text_shape(data, page.url), 0
    referrer = parse(task.referrer) if task.referrer and before.shape.startswith(shape) else None
    if referrer and traps.pattern(referrer) == traps.pattern(page.url):
        media = page.media() if visit.judge.file_types.intersection(MEDIA_TYPES) else []
        shape += traps.links_shape(page.url, [*page.links, *media])
        streak = before.streak + 1 if shape == before.shape else 0
    visit.remember(checksum=likeness[:16], likeness=likeness, shape=shape, streak=streak)
    deeper = referrer and referrer.path.count("/") < page.url.path.count("/")
    if deeper and traps.is_soft_404(page.url, page.text, page.links, likeness == before.likeness):
        visit.result.soft_404 = True
        visit.settle(Outcome.TRAP)
    elif streak >= visit.config.max_lookalikes:
        visit.settle(Outcome.TRAP, f"the last {streak} pages on its path differ only in numbers")
    return visit.result.outcome is Outcome.TRAP
