-- A Plan that answered. A template has a `frame`: a wording with holes for its parameters.
CREATE TABLE workflows (
    id TEXT PRIMARY KEY,
    key BLOB NOT NULL, -- a keyed hash of the owner and the Plan, so that neither is learnt twice
    owner TEXT NOT NULL,
    name TEXT,
    pinned INTEGER NOT NULL,
    used_at REAL NOT NULL,
    runs INTEGER NOT NULL,
    navigator TEXT NOT NULL,
    kind TEXT,
    basis TEXT NOT NULL,
    language TEXT NOT NULL,
    shape TEXT NOT NULL,
    question TEXT,
    frame TEXT,
    plan TEXT NOT NULL,
    UNIQUE (owner, name)
) STRICT;
CREATE INDEX workflows_by_key ON workflows (key);
CREATE INDEX workflows_by_shape ON workflows (owner, shape, used_at);
CREATE INDEX workflows_templates ON workflows (owner) WHERE frame IS NOT NULL;

-- The questions that lead to a workflow, by a keyed hash of the asker and the wording.
CREATE TABLE wordings (
    digest BLOB PRIMARY KEY,
    workflow TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
    question TEXT NOT NULL
) STRICT;
CREATE INDEX wordings_by_workflow ON wordings (workflow);

-- The shapes of Plan that the user marked as wrong for a wording.
CREATE TABLE wrong_answers (
    digest BLOB NOT NULL,
    shape TEXT NOT NULL,
    PRIMARY KEY (digest, shape)
) STRICT, WITHOUT ROWID;

CREATE INDEX items_by_author ON items (author, at) WHERE author IS NOT NULL;
CREATE INDEX items_sent ON items (at, thread) WHERE author = 'me' AND kind = 'message';

-- Daily totals of the user's commits and of time in focus. They outlive retention, and triggers
-- keep them exact within each write. The facet '' is the whole; the others divide it.
-- `project` is '' for none.
CREATE TABLE totals (
    kind TEXT NOT NULL,
    facet TEXT NOT NULL,
    day TEXT NOT NULL,
    value TEXT NOT NULL,
    project TEXT NOT NULL,
    pool TEXT NOT NULL,
    count INTEGER NOT NULL,
    amount INTEGER NOT NULL, -- lines changed, or seconds
    PRIMARY KEY (kind, facet, day, value, project, pool)
) STRICT, WITHOUT ROWID;

-- What the totals hold. `shift` is the offset from UTC at which an Item was counted, so that it
-- leaves the same day after a change of zone. It is NULL once the Item is evicted: its share then
-- stays, and is not added again should the Item be collected again.
CREATE TABLE counted (id TEXT PRIMARY KEY, shift INTEGER) STRICT, WITHOUT ROWID;

-- Views that are written to, as SQLite's stand-in for procedures.
CREATE VIEW share (kind, facet, moment, value, project, pool, count, amount)
AS SELECT 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;
CREATE TRIGGER add_share INSTEAD OF INSERT ON share BEGIN
    INSERT INTO totals VALUES (
        new.kind, new.facet, coalesce(date(new.moment, 'unixepoch'), ''), new.value,
        coalesce(new.project, ''), new.pool, new.count, CAST(coalesce(new.amount, 0) AS INTEGER)
    ) ON CONFLICT DO UPDATE SET count = count + excluded.count, amount = amount + excluded.amount;
    DELETE FROM totals WHERE new.count < 0 AND count <= 0
        AND (kind, facet, day, value) = (new.kind, new.facet, date(new.moment, 'unixepoch'), new.value);
END;

CREATE VIEW recount (id, sign, kind, at, until, project, pool, data)
AS SELECT 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;
CREATE TRIGGER recount_commit INSTEAD OF INSERT ON recount WHEN new.kind = 'commit' BEGIN
    INSERT INTO share
    SELECT 'commit', facet, moment, value, new.project, new.pool, new.sign, new.sign * lines
    FROM (
        WITH whole AS (
            SELECT new.at + shift AS moment, (
                SELECT total(file.value ->> 'added') + total(file.value ->> 'removed')
                FROM json_each(new.data, '$.files') AS file WHERE file.type = 'object'
            ) AS lines FROM counted WHERE id = new.id AND shift IS NOT NULL)
        SELECT '' AS facet, moment, '' AS value, lines FROM whole
        UNION ALL
        SELECT 'hour', moment, coalesce(strftime('%H', moment, 'unixepoch'), ''), lines FROM whole
        UNION ALL
        SELECT 'language', moment, key, value FROM whole, json_each(new.data, '$.languages')
        WHERE key IS NOT NULL);
END;
-- An interval is cut at each full hour, so that an evening's work is shared between two days.
CREATE TRIGGER recount_focus INSTEAD OF INSERT ON recount WHEN new.kind = 'focus' BEGIN
    INSERT INTO share
    SELECT 'focus', facet, start, value, new.project, new.pool, new.sign, new.sign * seconds
    FROM (
        WITH RECURSIVE cuts(start, stop) AS (
            SELECT CAST(new.at AS INTEGER) + shift,
                CAST(min(new.until, new.at + 86400) AS INTEGER) + shift
            FROM counted WHERE id = new.id AND shift IS NOT NULL AND new.until > new.at
            UNION ALL
            SELECT (start / 3600 + 1) * 3600, stop FROM cuts WHERE (start / 3600 + 1) * 3600 < stop)
        SELECT facet.value AS facet, start, min(stop, (start / 3600 + 1) * 3600) - start AS seconds,
            CASE facet.value WHEN '' THEN '' WHEN 'hour' THEN strftime('%H', start, 'unixepoch')
            ELSE new.data ->> facet.value END AS value
        FROM cuts, json_each('["", "hour", "app", "language"]') AS facet)
    WHERE value IS NOT NULL;
END;

CREATE TRIGGER count_added AFTER INSERT ON items
WHEN new.kind = 'focus' OR (new.kind = 'commit' AND coalesce(new.author, 'me') = 'me') BEGIN
    INSERT INTO counted VALUES (
        new.id, unixepoch(new.at, 'unixepoch', 'localtime') - unixepoch(new.at, 'unixepoch')
    ) ON CONFLICT DO NOTHING;
    INSERT INTO recount
    VALUES (new.id, 1, new.kind, new.at, new.until, new.project, new.pool, new.data);
END;
CREATE TRIGGER count_changed AFTER UPDATE OF at, until, project, pool, data ON items
WHEN new.kind IN ('commit', 'focus') AND (new.at, new.until, new.project, new.pool, new.data)
    IS NOT (old.at, old.until, old.project, old.pool, old.data) BEGIN
    INSERT INTO recount VALUES
        (old.id, -1, old.kind, old.at, old.until, old.project, old.pool, old.data),
        (new.id, 1, new.kind, new.at, new.until, new.project, new.pool, new.data);
END;
CREATE TRIGGER count_removed AFTER DELETE ON items WHEN old.kind IN ('commit', 'focus') BEGIN
    INSERT INTO recount
    VALUES (old.id, -1, old.kind, old.at, old.until, old.project, old.pool, old.data);
    DELETE FROM counted WHERE id = old.id AND shift IS NOT NULL;
END;
