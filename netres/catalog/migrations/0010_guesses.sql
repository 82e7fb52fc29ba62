-- The guess or limit that keeps a URL out, so that it can be counted and undone: a name from
-- netres.outcomes.Guess, with ":" and its subject if it has one. NULL on an open row.
ALTER TABLE visited ADD COLUMN closed_by TEXT;
CREATE INDEX visited_closed ON visited (crawl_id, closed_by, id) WHERE closed_by IS NOT NULL;
UPDATE visited SET closed_by = CASE
    WHEN detail LIKE 'the last % pages on its path %' THEN 'calendar'
    WHEN detail LIKE '%another session id' THEN 'session_id'
    WHEN detail = 'its path repeats itself' THEN 'repeating_path'
    WHEN detail LIKE '%the last one on the topic' THEN 'off_topic'
    WHEN outcome = 'trap' THEN 'soft_404'
END WHERE outcome IN ('trap', 'too_deep');

-- Items that a pass has reopened still count toward their host's limit.
CREATE INDEX visited_reopened ON visited (crawl_id, host)
    WHERE outcome = 'queued' AND previous = 'stored';

-- JSON: the limits of the last run. One that is raised reopens what it closed.
ALTER TABLE crawls ADD COLUMN limits TEXT;

DROP TABLE soft_404s;

-- The first page that showed a content, of those that may be a not-found page.
CREATE TABLE first_copies (
    crawl_id BIGINT NOT NULL,
    mark $blob NOT NULL,
    url TEXT NOT NULL,
    words TEXT,                           -- only if the mark leaves the page's numbers out
    PRIMARY KEY (crawl_id, mark)
);

-- What a host answered in this pass when it was asked for a URL that cannot exist.
CREATE TABLE probes (
    crawl_id BIGINT NOT NULL,
    origin TEXT NOT NULL,
    place TEXT NOT NULL,                  -- see netres.rules.soft404.place_of
    url TEXT NOT NULL,
    answered INTEGER NOT NULL DEFAULT 0,
    words TEXT,                           -- of the page; NULL if it gave none
    PRIMARY KEY (crawl_id, origin, place, url)
);

-- How the sampled URLs of each shape turned out. See netres.catalog.shapes.
CREATE TABLE shapes (
    crawl_id BIGINT NOT NULL,
    shape TEXT NOT NULL,                  -- starts with its host
    met BIGINT NOT NULL,                  -- URLs of this shape
    released BIGINT NOT NULL,             -- of them, those that were queued
    allowed BIGINT NOT NULL,              -- how many may be; each find raises it
    barren BIGINT NOT NULL,               -- samples with no new content and no new link
    finds BIGINT NOT NULL,                -- samples with content of their own
    samples TEXT NOT NULL,                -- JSON: the first samples' URLs
    PRIMARY KEY (crawl_id, shape)
);

-- The prose of the pages that other views may repeat. See netres.web.prose.
CREATE TABLE prose (
    crawl_id BIGINT NOT NULL,
    key $blob NOT NULL,
    fingerprints $blob NOT NULL,          -- 4 bytes each, little-endian
    canonical $blob,                      -- the key of the other URL that it calls its original
    PRIMARY KEY (key, crawl_id)
);
CREATE INDEX prose_copies ON prose (canonical) WHERE canonical IS NOT NULL;

-- Hosts outside the scope that `-a explore` has met. See netres.catalog.trials.
CREATE TABLE explored (
    crawl_id BIGINT NOT NULL,
    host TEXT NOT NULL,                   -- without "www."
    url TEXT NOT NULL,                    -- its best link; once adopted, the one that led to an item
    promise INTEGER NOT NULL,             -- of that link
    pages BIGINT NOT NULL,                -- that link to the host
    via TEXT,                             -- only this host links to it, and it is not adopted
    turn BIGINT,                          -- 1 for the first host tried; NULL until its trial
    trial TEXT,                           -- JSON, while the trial runs
    requests BIGINT NOT NULL DEFAULT 0,   -- of the trial
    adopted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (crawl_id, host)
);
CREATE INDEX explored_running ON explored (crawl_id) WHERE trial IS NOT NULL;

-- Seeds are read a part at a time.
DROP INDEX seeds_version;
CREATE INDEX seeds_version ON seeds (crawl_id, version, key);
