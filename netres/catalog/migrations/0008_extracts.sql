-- What is derived from an item's file. NULL is unknown, or not extracted yet.
ALTER TABLE fileinfo ADD COLUMN headline TEXT;
ALTER TABLE fileinfo ADD COLUMN author TEXT;
ALTER TABLE fileinfo ADD COLUMN published TEXT;
ALTER TABLE fileinfo ADD COLUMN language TEXT;
ALTER TABLE fileinfo ADD COLUMN pages INTEGER;
ALTER TABLE fileinfo ADD COLUMN ocr_pages INTEGER;
ALTER TABLE fileinfo ADD COLUMN context TEXT;
ALTER TABLE fileinfo ADD COLUMN near_duplicate_of BIGINT;
-- The `revision` that those columns describe. So raising a row's revision queues it for extraction.
ALTER TABLE fileinfo ADD COLUMN extracted BIGINT NOT NULL DEFAULT 0;
CREATE INDEX fileinfo_unextracted ON fileinfo (id) WHERE extracted <> revision;
CREATE INDEX fileinfo_near_duplicates ON fileinfo (near_duplicate_of)
    WHERE near_duplicate_of IS NOT NULL;

CREATE TABLE extracts (
    id BIGINT PRIMARY KEY,
    sha256 TEXT NOT NULL,                 -- of the file that was read
    version INTEGER NOT NULL,             -- of the extractor that read it
    problem TEXT,                         -- why it could not be read in full
    fetched DOUBLE PRECISION NOT NULL,    -- when that file was fetched, to recognise a clock in it
    row_state TEXT NOT NULL,              -- the row's other exported values at the time
    fields TEXT NOT NULL,                 -- JSON: the values for `fileinfo`
    text TEXT NOT NULL,                   -- the main text
    markdown TEXT,                        -- NULL: the same as `text`
    visible $blob                         -- a page's whole text for search, zlib; NULL: `text`
);
CREATE INDEX extracts_version ON extracts (version);

-- What the manual offers to SQL. An extract of a file that has been replaced is left out.
CREATE VIEW item_texts AS
    SELECT e.id, e.text, coalesce(e.markdown, e.text) AS markdown, e.version, e.problem
    FROM extracts e JOIN fileinfo f ON f.id = e.id AND f.sha256 = e.sha256;

-- Apart from `extracts`, because these change often and SQLite rewrites a whole row each time.
CREATE TABLE extract_marks (
    id BIGINT PRIMARY KEY,
    changed BIGINT NOT NULL,              -- the last revision that changed more than a clock or token
    signature $blob,                      -- MinHash of the main text; NULL: too short to compare
    compared INTEGER NOT NULL             -- with the other items. 0: never, 1: due again, 2: done
);
CREATE INDEX extract_marks_uncompared ON extract_marks (id) WHERE compared < 2;

-- For each band of a signature, the oldest item that has it and is no near-duplicate itself.
CREATE TABLE signature_bands (
    band INTEGER PRIMARY KEY,
    id BIGINT NOT NULL
);

CREATE TABLE extract_leases (
    id BIGINT PRIMARY KEY,
    owner TEXT NOT NULL,
    until DOUBLE PRECISION NOT NULL
);

-- Each indexed item's words in order, to check a phrase against.
CREATE TABLE search_texts (
    id BIGINT PRIMARY KEY,
    words TEXT NOT NULL
);
-- The index holds more now, so it starts again. A `written` this high makes SQLite empty it first.
DELETE FROM search_entries;
UPDATE search_state SET revision = 0, written = 1000000000000000;
