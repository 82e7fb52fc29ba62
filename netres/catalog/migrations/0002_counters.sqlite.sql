CREATE TRIGGER count_insert AFTER INSERT ON fileinfo BEGIN
    INSERT INTO counts VALUES (new.pagetype, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER count_delete AFTER DELETE ON fileinfo BEGIN
    UPDATE counts SET n = n - 1 WHERE pagetype = old.pagetype;
END;
CREATE TRIGGER count_update AFTER UPDATE OF pagetype ON fileinfo BEGIN
    UPDATE counts SET n = n - 1 WHERE pagetype = old.pagetype;
    INSERT INTO counts VALUES (new.pagetype, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TRIGGER tally_insert AFTER INSERT ON visited BEGIN
    INSERT INTO tallies VALUES (new.crawl_id, new.outcome, new.host, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER tally_delete AFTER DELETE ON visited BEGIN
    UPDATE tallies SET n = n - 1
    WHERE crawl_id = old.crawl_id AND outcome = old.outcome AND host = old.host;
END;
CREATE TRIGGER tally_update AFTER UPDATE OF outcome, host ON visited BEGIN
    UPDATE tallies SET n = n - 1
    WHERE crawl_id = old.crawl_id AND outcome = old.outcome AND host = old.host;
    INSERT INTO tallies VALUES (new.crawl_id, new.outcome, new.host, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
