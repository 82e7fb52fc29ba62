-- What is left of a `fileinfo` row that was deleted, so that export cursors can report it.
CREATE TABLE deletions (
    id BIGINT PRIMARY KEY,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    pagetype TEXT NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    gone_at TIMESTAMPTZ NOT NULL,         -- when it was deleted
    revision BIGINT NOT NULL UNIQUE       -- from the same count as fileinfo's
);
