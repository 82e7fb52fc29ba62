-- A run lasts from the start of a crawl's first worker until its last one ends.
ALTER TABLE crawls ADD COLUMN run_began_at DOUBLE PRECISION NOT NULL DEFAULT 0;
-- Why the last run did not do its job: the cause, then the remedy. NULL if it did.
ALTER TABLE crawls ADD COLUMN failure TEXT;
-- Failed requests since the host last gave a page or its robots.txt.
ALTER TABLE hosts ADD COLUMN failures BIGINT NOT NULL DEFAULT 0;
-- What the worker is waiting for, such as the network. NULL while it works.
ALTER TABLE workers ADD COLUMN waiting TEXT;
