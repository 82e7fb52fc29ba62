-- What each update of a crawl did to the collection: the last change of each item.
CREATE TABLE changes (
    crawl_id BIGINT NOT NULL,
    item_id BIGINT NOT NULL,
    pass INTEGER NOT NULL,
    kind TEXT NOT NULL,                   -- 'new', 'changed' or 'gone'
    PRIMARY KEY (crawl_id, item_id)
);
CREATE INDEX changes_by_pass ON changes (crawl_id, pass, kind, item_id);

-- The `limit` that `limit_left` has been running down from.
ALTER TABLE crawls ADD COLUMN item_limit BIGINT;
UPDATE crawls SET item_limit = nullif(limit_left, 0);

-- What is failing, though it has not been given up.
CREATE INDEX visited_failing ON visited (crawl_id, id)
    WHERE attempts > 0 AND outcome NOT IN ('failed', 'blocked', 'http_error');
CREATE INDEX robots_failing ON robots (origin) WHERE failing_since IS NOT NULL;

-- For the list of the collection's languages.
CREATE INDEX fileinfo_languages ON fileinfo (language) WHERE language IS NOT NULL;
