-- JSON from a worker that has no Redis: [host, active, rest until, failures, crawl delay] for each
-- host that it backs off from. Its frontier is inside its process, where no report can ask.
ALTER TABLE workers ADD COLUMN troubles TEXT;
