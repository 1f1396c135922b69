CREATE TABLE assertions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    predicate TEXT NOT NULL,
    type TEXT NOT NULL,
    project TEXT,
    origin TEXT NOT NULL,
    agent TEXT,
    trust TEXT NOT NULL,
    trust_before TEXT,  -- what undoing the last verdict restores
    judged_at REAL,
    replaced_by TEXT,  -- the id of the correction or newer answer
    text TEXT NOT NULL,
    subject TEXT NOT NULL,
    value TEXT NOT NULL,
    terms TEXT NOT NULL,  -- a sorted JSON array
    data TEXT NOT NULL,
    edits TEXT NOT NULL DEFAULT '{}',  -- the user's, laid over `text` and `data`
    confidence REAL NOT NULL,
    at REAL NOT NULL,
    recorded_at REAL NOT NULL,
    last_seen REAL NOT NULL,
    valid_from REAL NOT NULL,
    valid_until REAL,
    ended_at REAL,  -- the record time of `valid_until`
    done_at REAL
);
CREATE INDEX assertions_by_meaning ON assertions (predicate, terms, project);
CREATE INDEX assertions_by_predicate ON assertions (predicate, last_seen);
CREATE INDEX assertions_by_project ON assertions (project, predicate, trust, last_seen);
CREATE INDEX assertions_by_age ON assertions (last_seen);
CREATE INDEX assertions_replaced ON assertions (replaced_by) WHERE replaced_by IS NOT NULL;
CREATE INDEX assertions_ended ON assertions (ended_at) WHERE ended_at IS NOT NULL;

CREATE TABLE assertion_terms (
    predicate TEXT NOT NULL,
    term TEXT NOT NULL,
    assertion INTEGER NOT NULL REFERENCES assertions ON DELETE CASCADE,
    PRIMARY KEY (predicate, term, assertion)
) WITHOUT ROWID;
CREATE INDEX assertion_terms_by_assertion ON assertion_terms (assertion);

CREATE TRIGGER assertion_added AFTER INSERT ON assertions BEGIN
    INSERT INTO assertion_terms SELECT new.predicate, value, new.seq FROM json_each(new.terms);
END;
CREATE TRIGGER assertion_reworded AFTER UPDATE OF terms ON assertions
WHEN new.terms != old.terms BEGIN
    DELETE FROM assertion_terms WHERE assertion = new.seq;
    INSERT INTO assertion_terms SELECT new.predicate, value, new.seq FROM json_each(new.terms);
END;

-- Each row holds its own reading, so that an Assertion can be worded again from what is left
-- when one of its sources is forgotten.
CREATE TABLE evidence (
    seq INTEGER PRIMARY KEY,
    assertion INTEGER NOT NULL REFERENCES assertions ON DELETE CASCADE,
    item TEXT NOT NULL,
    item_seq INTEGER NOT NULL,
    source TEXT NOT NULL,
    ref TEXT NOT NULL,
    title TEXT NOT NULL,
    pool TEXT NOT NULL,
    project TEXT NOT NULL,  -- empty for none
    at REAL NOT NULL,
    until REAL,  -- when the source stopped saying this
    kept INTEGER NOT NULL DEFAULT 0,  -- the Item has left the store, and the quote stayed
    agent TEXT,
    role TEXT NOT NULL,
    quote TEXT NOT NULL,
    reading TEXT NOT NULL
);
CREATE INDEX evidence_by_assertion ON evidence (assertion, until IS NULL, at);
CREATE INDEX evidence_by_item ON evidence (item);
CREATE INDEX evidence_left_over ON evidence (at) WHERE kept OR until IS NOT NULL;

-- Evidence counted by where it lies, so that visibility costs the same for any amount of it.
CREATE TABLE evidence_counts (
    assertion INTEGER NOT NULL REFERENCES assertions ON DELETE CASCADE,
    pool TEXT NOT NULL,
    project TEXT NOT NULL,
    total INTEGER NOT NULL,
    standing INTEGER NOT NULL,
    PRIMARY KEY (assertion, pool, project)
) WITHOUT ROWID;

CREATE TRIGGER evidence_added AFTER INSERT ON evidence BEGIN
    INSERT INTO evidence_counts VALUES (new.assertion, new.pool, new.project, 1, new.until IS NULL)
    ON CONFLICT DO UPDATE SET total = total + 1, standing = standing + (new.until IS NULL);
END;
CREATE TRIGGER evidence_ended AFTER UPDATE OF until ON evidence BEGIN
    UPDATE evidence_counts SET standing = standing + (new.until IS NULL) - (old.until IS NULL)
    WHERE (assertion, pool, project) = (old.assertion, old.pool, old.project);
END;
CREATE TRIGGER evidence_removed AFTER DELETE ON evidence BEGIN
    UPDATE evidence_counts SET total = total - 1, standing = standing - (old.until IS NULL)
    WHERE (assertion, pool, project) = (old.assertion, old.pool, old.project);
    DELETE FROM evidence_counts WHERE assertion = old.assertion AND total = 0;
END;

-- Pairs that cannot both be true. They are a conflict while both are believed.
CREATE TABLE rivals (
    older INTEGER NOT NULL REFERENCES assertions ON DELETE CASCADE,
    newer INTEGER NOT NULL REFERENCES assertions ON DELETE CASCADE,
    dismissed INTEGER NOT NULL DEFAULT 0,  -- the user says that both hold
    PRIMARY KEY (older, newer)
) WITHOUT ROWID;
CREATE INDEX rivals_by_newer ON rivals (newer);

-- One row for each name. It lasts exactly as long as some Item mentions it.
CREATE TABLE aliases (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL
);
CREATE TABLE mentions (
    alias INTEGER NOT NULL REFERENCES aliases,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    pool TEXT NOT NULL,
    project TEXT,
    at REAL NOT NULL,
    PRIMARY KEY (item, alias)
) WITHOUT ROWID;
CREATE INDEX mentions_by_alias ON mentions (alias, at);
CREATE TABLE mention_counts (
    alias INTEGER NOT NULL,
    pool TEXT NOT NULL,
    project TEXT NOT NULL,  -- empty for none
    total INTEGER NOT NULL,
    PRIMARY KEY (alias, pool, project)
) WITHOUT ROWID;

CREATE TRIGGER mention_added AFTER INSERT ON mentions BEGIN
    INSERT INTO mention_counts VALUES (new.alias, new.pool, coalesce(new.project, ''), 1)
    ON CONFLICT DO UPDATE SET total = total + 1;
END;
CREATE TRIGGER mention_removed AFTER DELETE ON mentions BEGIN
    UPDATE mention_counts SET total = total - 1
    WHERE (alias, pool, project) = (old.alias, old.pool, coalesce(old.project, ''));
    DELETE FROM mention_counts WHERE alias = old.alias AND total = 0;
    DELETE FROM aliases
    WHERE seq = old.alias AND NOT EXISTS (SELECT 1 FROM mention_counts WHERE alias = old.alias);
END;

-- Ids only. `item` is the evidence, if the user did not merge them; no target means "keep apart".
CREATE TABLE merges (
    alias TEXT PRIMARY KEY,
    target TEXT,
    item INTEGER REFERENCES items ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX merges_by_item ON merges (item);
CREATE INDEX merges_by_target ON merges (target);

-- Keyed hashes of meanings that were forgotten, or ruled out and then lost their words.
CREATE TABLE assertion_tombstones (digest BLOB PRIMARY KEY) WITHOUT ROWID;

-- Unfinished todos by when they last mattered, so that a list never reads through an old import.
-- The expression must match FRESHNESS in store/todos.py.
CREATE INDEX todos_by_freshness
ON assertions (iif(trust = 'fact' OR edits != '{}', 1e18, max(at, last_seen)))
WHERE predicate = 'todo' AND done_at IS NULL AND valid_until IS NULL AND trust != 'rejected';

CREATE INDEX todos_done ON assertions (done_at) WHERE done_at IS NOT NULL;
