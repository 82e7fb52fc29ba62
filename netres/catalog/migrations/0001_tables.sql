-- Times that only netres reads are Unix seconds. A `key` is a URL's 16-byte fingerprint.

CREATE TABLE collection (
    id TEXT NOT NULL,                     -- also written in the file store, to pair the two
    format INTEGER NOT NULL,
    store TEXT,                           -- where the first worker put the files
    revision BIGINT NOT NULL DEFAULT 0,   -- the last one given to a fileinfo row
    graph BIGINT NOT NULL DEFAULT 0,      -- rises whenever `links` changes
    ranked BIGINT NOT NULL DEFAULT -1     -- the `graph` that the ranks were computed from
);

CREATE TABLE fileinfo (
    id $id,
    url TEXT NOT NULL UNIQUE,
    myurl TEXT GENERATED ALWAYS AS (url) STORED,
    key $blob NOT NULL UNIQUE,
    host TEXT NOT NULL,
    pagetype TEXT NOT NULL,
    title TEXT NOT NULL,
    content_type TEXT NOT NULL,
    size BIGINT NOT NULL,
    sha256 TEXT NOT NULL,
    path TEXT NOT NULL,
    last_modified TIMESTAMPTZ,
    fetched_at TIMESTAMPTZ NOT NULL,
    referrer TEXT,
    anchor TEXT,
    original_name TEXT,
    encoding TEXT,
    question $json,
    keywords $json,                       -- those that matched
    flag TEXT,                            -- why a document has no text
    content_key $blob NOT NULL,           -- of the text, or of the bytes if there is none
    duplicate_of BIGINT,
    gone_at TIMESTAMPTZ,
    damaged INTEGER NOT NULL DEFAULT 0,   -- 1: its file failed `verify --repair` and awaits a fetch
    pagerank DOUBLE PRECISION,
    revision BIGINT NOT NULL UNIQUE       -- rises, in commit order, when a row is new, changed or gone
);
CREATE INDEX fileinfo_first_content ON fileinfo (content_key) WHERE duplicate_of IS NULL;
CREATE INDEX fileinfo_first_bytes ON fileinfo (sha256) WHERE duplicate_of IS NULL;
CREATE INDEX fileinfo_duplicates ON fileinfo (duplicate_of) WHERE duplicate_of IS NOT NULL;

-- Extracting a document's text is slow, so it is kept. A page's is read again from its file.
CREATE TABLE document_texts (
    id BIGINT PRIMARY KEY,
    text $blob NOT NULL                   -- UTF-8, zlib
);

-- One row for each fetched page, document and redirect, shared by all crawls.
CREATE TABLE links (
    key $blob PRIMARY KEY,
    url TEXT NOT NULL,
    redirect INTEGER NOT NULL,            -- 1: it only leads to its one target
    targets $blob NOT NULL                -- the first 8 bytes of each out-link's key
);

CREATE TABLE crawls (
    id $id,
    name TEXT NOT NULL UNIQUE,
    spider TEXT NOT NULL,
    rules TEXT NOT NULL,                  -- JSON
    state TEXT NOT NULL DEFAULT 'running',  -- or 'paused' or 'stopped'
    epoch BIGINT NOT NULL DEFAULT 0,      -- rises to make workers empty their LRU and reconcile
    seeds BIGINT NOT NULL DEFAULT 0,      -- rises to make workers read the seeds again
    passes INTEGER NOT NULL DEFAULT 1,
    opened_at DOUBLE PRECISION NOT NULL DEFAULT 0,  -- of the current pass
    limit_left BIGINT                     -- items that this run may still store; NULL: any number
);

CREATE TABLE seeds (
    crawl_id BIGINT NOT NULL,
    key $blob NOT NULL,
    url TEXT NOT NULL,
    kind TEXT NOT NULL,                   -- 'given', 'built_in', or 'redirect': where one led
    scope TEXT NOT NULL,                  -- its reach, unless the crawl's rules name one
    version BIGINT NOT NULL,              -- the crawl's `seeds` when it was added
    PRIMARY KEY (crawl_id, key)
);
CREATE INDEX seeds_version ON seeds (crawl_id, version);

-- A worker's token starts the unique part of its files' names. An ended worker cannot commit.
CREATE TABLE workers (
    token TEXT PRIMARY KEY,
    crawl_id BIGINT NOT NULL,
    machine TEXT NOT NULL,
    pid BIGINT NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    alive_until DOUBLE PRECISION NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0,
    tidy INTEGER NOT NULL DEFAULT 0,      -- 1: it left no orphan file, or they have been swept
    fetched BIGINT NOT NULL DEFAULT 0,
    stored BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE visited (
    id $id,
    crawl_id BIGINT NOT NULL,
    key $blob NOT NULL,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    outcome TEXT NOT NULL,                -- a row is open while this is 'queued'
    detail TEXT,
    role TEXT NOT NULL,                   -- see netres.rules.judge.Role
    parent_id BIGINT,
    anchor TEXT,
    depth INTEGER NOT NULL DEFAULT 0,
    priority INTEGER NOT NULL DEFAULT 0,
    data TEXT,                            -- JSON that travels with the request
    generation INTEGER NOT NULL DEFAULT 0,  -- rises when the row is queued again, voiding leases
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before DOUBLE PRECISION NOT NULL DEFAULT 0,
    hits BIGINT NOT NULL DEFAULT 0,       -- links to it that an LRU filter answered
    previous TEXT,                        -- the outcome of its last successful read
    memory TEXT,                          -- JSON from that read: see netres.catalog.records.Memory
    target $blob,                         -- the key of the URL that it redirects to
    lastmod DOUBLE PRECISION,             -- by a sitemap
    checked_at DOUBLE PRECISION,
    due_at DOUBLE PRECISION,              -- when a pass reopens it; 0: always, NULL: never
    UNIQUE (key, crawl_id)
);
CREATE INDEX visited_open ON visited (crawl_id, priority, id) WHERE outcome = 'queued';
CREATE INDEX visited_hits ON visited (crawl_id, host, hits) WHERE hits > 0;
CREATE INDEX visited_rejected ON visited (crawl_id, host) WHERE role = 'rejected';
CREATE INDEX visited_redirects ON visited (target) WHERE target IS NOT NULL;

-- What a crawl has learned about a host.
CREATE TABLE hosts (
    crawl_id BIGINT NOT NULL,
    host TEXT NOT NULL,
    errors BIGINT NOT NULL DEFAULT 0,     -- failed requests
    refusals INTEGER NOT NULL DEFAULT 0,  -- in a row
    verdict TEXT,                         -- 'blocked', 'failed' or 'quota'
    verdict_until DOUBLE PRECISION NOT NULL DEFAULT 0,  -- or until the next run, if that is sooner
    detail TEXT,                          -- its last trouble
    rest_until DOUBLE PRECISION NOT NULL DEFAULT 0,  -- as it asked; outlives Redis and the run
    PRIMARY KEY (crawl_id, host)
);
CREATE INDEX hosts_by_name ON hosts (host);

CREATE TABLE robots (
    origin TEXT PRIMARY KEY,
    status INTEGER,                       -- NULL until it has been read
    body $blob,
    fetched_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    fetcher TEXT,                         -- the worker that is fetching it now
    trouble TEXT,                         -- why the last try failed
    failing_since DOUBLE PRECISION,
    retry_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    given_up INTEGER NOT NULL DEFAULT 0   -- 1: until `retry_at`, the origin's URLs fail
);

-- The pages that a host serves for any unknown path.
CREATE TABLE soft_404s (
    host TEXT NOT NULL,
    likeness TEXT NOT NULL,
    PRIMARY KEY (host, likeness)
);

-- Kept by triggers, so that a status never counts rows.
CREATE TABLE counts (pagetype TEXT PRIMARY KEY, n BIGINT NOT NULL);
CREATE TABLE tallies (
    crawl_id BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    host TEXT NOT NULL,
    n BIGINT NOT NULL,
    PRIMARY KEY (crawl_id, outcome, host)
);
