-- The index of a large memory, kept between starts: a row for each run of passages. A segment is
-- dropped with the first change to what it was made of, so it is never stale and outlives nothing
-- that is forgotten. A migration that changes how one is laid out deletes them all.
CREATE TABLE segments (
    last INTEGER PRIMARY KEY,  -- the ids of its first and last passage
    first INTEGER NOT NULL,
    size INTEGER NOT NULL,
    embedded INTEGER NOT NULL,  -- how many of them had a vector
    names TEXT NOT NULL,
    rows BLOB NOT NULL,
    keys BLOB NOT NULL,
    bounds BLOB NOT NULL,
    entries BLOB NOT NULL,
    sums BLOB NOT NULL,
    sketches BLOB NOT NULL
) STRICT;

CREATE TRIGGER segment_gains AFTER INSERT ON passages BEGIN
    DELETE FROM segments WHERE first <= new.id
        AND last = (SELECT min(last) FROM segments WHERE last >= new.id);
END;

CREATE TRIGGER segment_loses AFTER DELETE ON passages BEGIN
    DELETE FROM segments WHERE first <= old.id
        AND last = (SELECT min(last) FROM segments WHERE last >= old.id);
END;

CREATE TRIGGER segment_refiled AFTER UPDATE OF pool, project, kind, place, author, thread, at ON items
WHEN (old.pool, old.project, old.kind, old.place, old.author, old.thread, old.at)
    IS NOT (new.pool, new.project, new.kind, new.place, new.author, new.thread, new.at)
BEGIN
    DELETE FROM segments WHERE last >= old.seq << 20 AND first < (old.seq + 1) << 20;
END;
