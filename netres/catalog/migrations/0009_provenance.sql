-- How a row's file was had, where that was not a plain request to its site.
ALTER TABLE fileinfo ADD COLUMN rendered INTEGER NOT NULL DEFAULT 0;  -- 1: a browser ran its scripts
ALTER TABLE fileinfo ADD COLUMN archived_at TIMESTAMPTZ;  -- when a dump or an archive took this copy
ALTER TABLE fileinfo ADD COLUMN archive_url TEXT;         -- the capture's address in a web archive
-- Finds the members of a zip.
CREATE INDEX visited_derived ON visited (parent_id) WHERE role = 'derived';
