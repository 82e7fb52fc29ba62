CREATE FUNCTION keep_counts() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO counts SELECT pagetype, sum(n) FROM (SELECT pagetype, 1 AS n FROM added) AS changes
        GROUP BY pagetype HAVING sum(n) <> 0
        ON CONFLICT (pagetype) DO UPDATE SET n = counts.n + excluded.n;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO counts SELECT pagetype, sum(n) FROM (SELECT pagetype, -1 AS n FROM removed) AS changes
        GROUP BY pagetype HAVING sum(n) <> 0
        ON CONFLICT (pagetype) DO UPDATE SET n = counts.n + excluded.n;
    ELSE
        INSERT INTO counts SELECT pagetype, sum(n) FROM (
            SELECT pagetype, 1 AS n FROM added
            UNION ALL SELECT pagetype, -1 AS n FROM removed
        ) AS changes
        GROUP BY pagetype HAVING sum(n) <> 0
        ON CONFLICT (pagetype) DO UPDATE SET n = counts.n + excluded.n;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_counts_insert AFTER INSERT ON fileinfo REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION keep_counts();
CREATE TRIGGER keep_counts_delete AFTER DELETE ON fileinfo REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION keep_counts();
CREATE TRIGGER keep_counts_update AFTER UPDATE ON fileinfo REFERENCING OLD TABLE AS removed NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION keep_counts();

CREATE FUNCTION keep_tallies() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO tallies SELECT crawl_id, outcome, host, sum(n) FROM (SELECT crawl_id, outcome, host, 1 AS n FROM added) AS changes
        GROUP BY crawl_id, outcome, host HAVING sum(n) <> 0
        ON CONFLICT (crawl_id, outcome, host) DO UPDATE SET n = tallies.n + excluded.n;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO tallies SELECT crawl_id, outcome, host, sum(n) FROM (SELECT crawl_id, outcome, host, -1 AS n FROM removed) AS changes
        GROUP BY crawl_id, outcome, host HAVING sum(n) <> 0
        ON CONFLICT (crawl_id, outcome, host) DO UPDATE SET n = tallies.n + excluded.n;
    ELSE
        INSERT INTO tallies SELECT crawl_id, outcome, host, sum(n) FROM (
            SELECT crawl_id, outcome, host, 1 AS n FROM added
            UNION ALL SELECT crawl_id, outcome, host, -1 AS n FROM removed
        ) AS changes
        GROUP BY crawl_id, outcome, host HAVING sum(n) <> 0
        ON CONFLICT (crawl_id, outcome, host) DO UPDATE SET n = tallies.n + excluded.n;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_tallies_insert AFTER INSERT ON visited REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION keep_tallies();
CREATE TRIGGER keep_tallies_delete AFTER DELETE ON visited REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION keep_tallies();
CREATE TRIGGER keep_tallies_update AFTER UPDATE ON visited REFERENCING OLD TABLE AS removed NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION keep_tallies();

-- Downstream calls these as `select getSum_pdf('pdf')`. The name alone chooses the type.
CREATE FUNCTION getsum_webpage(text DEFAULT NULL) RETURNS bigint LANGUAGE sql STABLE
    SET search_path FROM CURRENT
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'webpage'), 0) $$;
CREATE FUNCTION getsum_quiz(text DEFAULT NULL) RETURNS bigint LANGUAGE sql STABLE
    SET search_path FROM CURRENT
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'quiz'), 0) $$;
CREATE FUNCTION getsum_pdf(text DEFAULT NULL) RETURNS bigint LANGUAGE sql STABLE
    SET search_path FROM CURRENT
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'pdf'), 0) $$;
CREATE FUNCTION getsum_doc(text DEFAULT NULL) RETURNS bigint LANGUAGE sql STABLE
    SET search_path FROM CURRENT
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'doc'), 0) $$;
CREATE FUNCTION getsum_ppt(text DEFAULT NULL) RETURNS bigint LANGUAGE sql STABLE
    SET search_path FROM CURRENT
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'ppt'), 0) $$;
