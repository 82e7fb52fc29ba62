"""The Bloom filter that workers share, on plain Redis bitmaps.

KEY:meta          hash: capacity, error_rate, layers, and the count in the last layer
KEY:LAYER:SHARD   a bitmap of at most 4 MB, made when first written

The client keeps no state, so a Redis that comes back empty is simply an empty filter.
"""

from collections.abc import Sequence
from hashlib import blake2b
from importlib.resources import files
from typing import TYPE_CHECKING

from netres.seen.bloom import DEFAULT_CAPACITY, DEFAULT_ERROR_RATE, Bloom, check_size

if TYPE_CHECKING:
    from redis import Redis


class RedisBloom(Bloom):
    def __init__(
        self,
        client: "Redis",
        key: str,
        capacity: int = DEFAULT_CAPACITY,
        error_rate: float = DEFAULT_ERROR_RATE,
    ) -> None:
        check_size(capacity, error_rate)
        self._keys = [f"{key}:meta"]
        self._sizes = (capacity, repr(error_rate))
        lua = files("netres.seen").joinpath("redis_bloom.lua").read_text("utf-8")
        self._script = client.register_script(lua)

    def add_many(self, fingerprints: Sequence[bytes]) -> list[bool]:
        return self._run("add", fingerprints) if fingerprints else []

    def contains_many(self, fingerprints: Sequence[bytes]) -> list[bool]:
        return self._run("contains", fingerprints) if fingerprints else []

    def clear(self) -> None:
        self._run("clear", ())

    def _run(self, verb: str, fingerprints: Sequence[bytes]) -> list[bool]:
        # Hashed again, so that every byte counts whatever a fingerprint's length and make-up.
        digests = b"".join([blake2b(one, digest_size=16).digest() for one in fingerprints])
        answers = self._script(self._keys, (verb, *self._sizes, digests))
        maybe = "1" if isinstance(answers, str) else ord("1")
        return [answer == maybe for answer in answers]
