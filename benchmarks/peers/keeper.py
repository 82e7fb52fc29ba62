"""The peers' work on a page once it is parsed: the keyword test, the file and the row."""

import hashlib
import os
from pathlib import Path

import psycopg2

SEEDS = os.environ["SEEDS"].split()
KEYWORDS = os.environ["KEYWORDS"].split(",")
VISIBLE = "//text()[not(ancestor::script or ancestor::style)]"


class Keeper:
    def __init__(self):
        connection = psycopg2.connect(os.environ["NETRES_DATABASE_URL"])
        connection.autocommit = True
        self._cursor = connection.cursor()
        self._cursor.execute(
            "CREATE TABLE fileinfo (id serial PRIMARY KEY, url text UNIQUE, title text, "
            "sha256 text, path text)"
        )

    def keep(self, url, body, selector):
        text = " ".join(selector.xpath(VISIBLE).getall()).lower()
        if not any(word in text for word in KEYWORDS):
            return
        path = Path(os.environ["NETRES_HOME"], hashlib.sha1(url.encode()).hexdigest())
        path.write_bytes(body)
        title = selector.xpath("//title/text()").get("")
        self._cursor.execute(
            "INSERT INTO fileinfo (url, title, sha256, path) VALUES (%s, %s, %s, %s) "
            "ON CONFLICT (url) DO UPDATE SET title = excluded.title, sha256 = excluded.sha256",
            (url, title, hashlib.sha256(body).hexdigest(), str(path)),
        )
