CREATE TABLE search_state (
    revision BIGINT NOT NULL,             -- every fileinfo row up to this one is indexed
    written BIGINT NOT NULL               -- rows put into search_index, outdated ones included
);
INSERT INTO search_state VALUES (0, 0);

CREATE TABLE search_entries (
    id INTEGER PRIMARY KEY,
    revision BIGINT NOT NULL,
    weights BLOB NOT NULL                 -- see netres.reports.search.entries
);
CREATE TRIGGER search_delete AFTER DELETE ON fileinfo BEGIN
    DELETE FROM search_entries WHERE id = old.id;
END;

-- The rowid is a revision. No text is kept, so no row can be deleted: an outdated one just
-- joins no fileinfo row.
CREATE VIRTUAL TABLE search_index USING fts5(
    terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#_'"
);
