-- The newest `graph` whose ranks anyone has begun to write. A slower, older run gives way to it.
ALTER TABLE collection ADD COLUMN ranking BIGINT NOT NULL DEFAULT -1;

-- Every node of the link graph, highest rank first, some thousands to a row.
CREATE TABLE ranks (
    part INTEGER PRIMARY KEY,
    nodes $blob NOT NULL                  -- each a key, then its rank as a little-endian double
);
