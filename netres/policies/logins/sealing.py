"""Seals a result's secrets on its way into the catalog, and opens a task's on its way out.

Inside a worker they are plain. A URL's own text never holds one: see `Url.sent`.
"""

from collections.abc import Callable
from typing import Any

from netres.messages import edited
from netres.model.item_ids import as_item
from netres.model.task_data import NO_DATA, TaskData
from netres.model.tasks import Link, PageResult, Task
from netres.model.url_secrets import without_secrets
from netres.model.urls import parse
from netres.store.vault import Vault


def sealed_result(vault: Vault, result: PageResult) -> PageResult:
    task, decision = result.task, result.decision
    if task.data is not NO_DATA:
        task = task._replace(data=_sealed(vault, task.data))
    decision = decision._replace(
        detail=edited(decision.detail, without_secrets),
        data=decision.data and _sealed(vault, decision.data),
        target=decision.target and sealed_link(vault, decision.target),
    )
    links = [sealed_link(vault, link) for link in result.links]
    # A page's title, like a link's text, may be its URL.
    records = [
        one if (title := without_secrets(one.title)) == one.title else one._replace(title=title)
        for one in result.records
    ]
    return result._replace(task=task, decision=decision, links=links, records=records)


def sealed_link(vault: Vault, link: Link) -> Link:
    data, anchor = link.data, without_secrets(link.anchor)
    if link.url.secret:
        data = data._replace(sent=link.url.secret)
    if data is NO_DATA and anchor == link.anchor:
        return link
    return link._replace(anchor=anchor, data=_sealed(vault, data))


def opened_task(vault: Vault, task: Task) -> Task:
    if task.data is NO_DATA:
        return task
    data = _each_secret(task.data, vault.open)
    sent = parse(data.sent) if data.sent else None
    fitting = (one for one in (sent, sent and as_item(sent)) if one)
    fetch_url = next((one for one in fitting if one.href == task.fetch_url.href), task.fetch_url)
    return task._replace(data=data, fetch_url=fetch_url)


def _sealed(vault: Vault, data: TaskData) -> TaskData:
    if data is NO_DATA:
        return data
    data = data._replace(
        context=without_secrets(data.context),
        captures=[[*map(without_secrets, one)] for one in data.captures] or (),
    )
    return _each_secret(data, lambda value, _: vault.seal(value))


def _each_secret(data: TaskData, change: Callable[[Any, Any], Any]) -> TaskData:
    """`change` is given each field that may hold a secret, and that field's empty value."""
    redirects, callback = data.redirects, data.callback
    return data._replace(
        redirects=redirects._replace(
            cookies=change(redirects.cookies, ()), gate=change(redirects.gate, ())
        ),
        # A user's code may put a proxy's password or a token into a request.
        callback=callback._replace(
            meta=change(callback.meta, None), kwargs=change(callback.kwargs, None)
        ),
        resend=change(data.resend, None),
        state=change(data.state, None),  # it may hold a question's first page as it was served
        sent=change(data.sent, ""),
    )
