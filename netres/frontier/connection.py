"""Connecting to Redis, and its failures as one-line errors that never show a password."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from redis import Redis, exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from netres.config import server_name
from netres.errors import NetresError, Unavailable
from netres.messages import say

logger = logging.getLogger("netres")

TIMEOUT = 5.0

_MEMORY = say("redis_full", "is out of memory. Raise its maxmemory.")
_REPLICA = say("redis_replica", "is a read-only replica. Point REDIS_URL at the primary.")
_REFUSALS = {
    "OOM": _MEMORY,
    "READONLY": _REPLICA,
    "MASTERDOWN": _REPLICA,
    "MISCONF": say(
        "redis_cannot_save",
        "cannot save its data, and refuses writes. Free some space on its disk.",
    ),
    "BUSY": say(
        "redis_busy", "is busy with a long script. Wait for it, or end it with SCRIPT KILL."
    ),
    "NOREPLICAS": say("redis_few_replicas", "has too few replicas to take writes. Start them."),
}
# Where INFO is barred, a cluster's node is known by how it refuses a command or a script.
_CLUSTER_ERRORS = (
    exceptions.AskError,
    exceptions.ClusterDownError,
    exceptions.ClusterCrossSlotError,
)
_CLUSTER_WORDS = re.compile(r"cluster (?:mode|node|is down)|slot not served|the same slot")
_CODE = re.compile(rf"\b({'|'.join(_REFUSALS)})\b")


def connect(url: str, params: Mapping[str, Any] | None = None) -> Redis:
    """Returns a client that has answered a ping.

    A worker gives scrapy-redis' REDIS_PARAMS, and connects through it. Other commands give none,
    and are spared the import of Scrapy.
    """
    options = {
        "socket_timeout": TIMEOUT,
        "socket_connect_timeout": TIMEOUT,
        **(params or {}),
        # A script whose reply was lost may have run, and must not run twice.
        "retry": Retry(NoBackoff(), 0),
        "retry_on_timeout": False,
        "decode_responses": False,
    }
    try:
        _check_url(url)
        client = Redis.from_url(url, **options) if params is None else _scrapy_redis(url, options)
        with reaching(client):
            client.ping()
            _check_server(client, warn=params is not None)
    except (ValueError, TypeError):
        raise NetresError(
            f"REDIS_URL ({server_name(url)}) or REDIS_PARAMS is not valid. Write "
            "redis://default:PASSWORD@HOST:PORT/DB, with the password percent-encoded."
        ) from None
    except exceptions.RedisError:
        raise NetresError(
            f"The server at {server_name(url)} does not answer as a Redis with that database. "
            "Check the port and the database number in REDIS_URL."
        ) from None
    return client


@contextmanager
def reaching(client: Redis) -> Iterator[None]:
    """Turns the failures that may pass into Unavailable, and a refused login into NetresError."""
    try:
        yield
    except (exceptions.AuthenticationError, exceptions.NoPermissionError):
        raise NetresError(
            say(
                "redis_refused",
                "Redis at {address} refused access. Check the user and password in REDIS_URL.",
                address=_address(client),
            )
        ) from None
    except exceptions.RedisError as error:
        if isinstance(error, _CLUSTER_ERRORS) or _CLUSTER_WORDS.search(str(error)):
            raise _is_a_cluster(client) from None
        trouble = _trouble(error)
        if trouble is None:
            raise
        raise Unavailable(
            say(
                "redis_trouble",
                "Redis at {address} {trouble}",
                address=_address(client),
                trouble=trouble,
            )
        ) from None


def _check_server(client: Redis, warn: bool) -> None:
    with suppress(exceptions.ResponseError):  # a hosted Redis may bar INFO
        info = client.info()
        if info.get("cluster_enabled"):
            raise _is_a_cluster(client) from None
        policy = info.get("maxmemory_policy", "noeviction")
        if warn and policy != "noeviction":
            logger.warning(
                "Redis at %s may evict keys (its maxmemory-policy is %s). netres rebuilds its "
                "queue, but may fetch pages twice, cut a host's gap short or miss pushed seeds. "
                "Set maxmemory-policy to noeviction.",
                _address(client),
                policy,
            )


def _is_a_cluster(client: Redis) -> NetresError:
    return NetresError(
        f"Redis at {_address(client)} is a node of a Redis Cluster, which netres cannot use: its "
        "scripts need all keys on one server. Point REDIS_URL at a single Redis."
    )


def _scrapy_redis(url: str, options: Mapping[str, Any]) -> Redis:
    from scrapy.settings import BaseSettings
    from scrapy_redis.connection import get_redis_from_settings

    client: Redis = get_redis_from_settings(
        BaseSettings({"REDIS_URL": url, "REDIS_PARAMS": options})
    )
    return client


def _check_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme == "unix" and parts.path:
        return
    # redis-py would fall back on localhost or database 0, or take part of a password for the host.
    if not parts.hostname or parts.fragment or not re.fullmatch(r"/?\d*/?", parts.path):
        raise ValueError
    if "@" in parts.query.partition("=")[0]:
        raise ValueError


def _trouble(error: exceptions.RedisError) -> str | None:
    match error:
        case exceptions.BusyLoadingError():
            return say("redis_loading", "is still loading its data. Wait for it.")
        case exceptions.TimeoutError():
            return say(
                "redis_slow", "did not answer in time. Check that it is running and not overloaded."
            )
        case exceptions.ConnectionError():
            return say("redis_away", "is out of reach. Start it, or correct REDIS_URL.")
        case exceptions.OutOfMemoryError():
            return _MEMORY
        case exceptions.ReadOnlyError() | exceptions.MasterDownError():
            return _REPLICA
    code = _CODE.search(str(error))
    return _REFUSALS[code[1]] if code else None


def _address(client: Redis) -> str:
    where = client.connection_pool.connection_kwargs
    return str(where.get("path") or f"{where.get('host')}:{where.get('port', 6379)}")
