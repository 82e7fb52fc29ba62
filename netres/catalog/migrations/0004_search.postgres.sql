CREATE TABLE search_state (
    revision BIGINT NOT NULL,             -- every fileinfo row up to this one is indexed
    written BIGINT NOT NULL               -- entries written, replaced ones included
);
INSERT INTO search_state VALUES (0, 0);

CREATE TABLE search_entries (
    id BIGINT PRIMARY KEY REFERENCES fileinfo ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    weights BYTEA NOT NULL,               -- see netres.reports.search.entries
    terms TSVECTOR NOT NULL
);
CREATE INDEX search_index ON search_entries USING gin (terms);

-- With room left in each page, writing a row's pagerank touches none of the table's indexes.
ALTER TABLE fileinfo SET (fillfactor = 85);
