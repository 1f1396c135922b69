-- Watermarks, switches and the salt of keyed hashes.
CREATE TABLE marks (name TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;
INSERT INTO marks VALUES ('salt', randomblob(32));

CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    location TEXT NOT NULL,
    options TEXT NOT NULL,
    checkpoint TEXT NOT NULL DEFAULT '{}',
    finished INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE problems (
    source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    ref TEXT NOT NULL,
    cause TEXT NOT NULL,
    PRIMARY KEY (source, ref)
) STRICT, WITHOUT ROWID;

CREATE TABLE projects (root TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT, WITHOUT ROWID;

-- The wide columns come last, so that reading the narrow ones never follows overflow pages.
CREATE TABLE items (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    pool TEXT NOT NULL,
    at REAL NOT NULL,
    until REAL,
    author TEXT,
    thread TEXT,
    project TEXT,
    recorded_at REAL NOT NULL,
    last_seen REAL NOT NULL,
    times_seen INTEGER NOT NULL,
    passive INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    fingerprint BLOB NOT NULL,
    version TEXT NOT NULL,
    ref TEXT NOT NULL,
    title TEXT NOT NULL,
    sections TEXT NOT NULL,
    data TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX items_by_time ON items (at);
CREATE INDEX items_by_kind ON items (kind, at);
CREATE INDEX items_by_project ON items (project, kind, at) WHERE project IS NOT NULL;
CREATE INDEX items_events ON items (kind, until, at) WHERE kind = 'event';
CREATE INDEX items_by_source ON items (source);
CREATE INDEX items_evictable ON items (last_seen, bytes) WHERE passive;

-- Counts that would otherwise take a scan.
CREATE TABLE tallies (
    source TEXT PRIMARY KEY,
    items INTEGER NOT NULL,
    passive_bytes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TRIGGER tally_added AFTER INSERT ON items BEGIN
    INSERT INTO tallies VALUES (new.source, 1, new.passive * new.bytes) ON CONFLICT DO UPDATE
    SET items = items + 1, passive_bytes = passive_bytes + excluded.passive_bytes;
END;
CREATE TRIGGER tally_removed AFTER DELETE ON items BEGIN
    UPDATE tallies SET items = items - 1, passive_bytes = passive_bytes - old.passive * old.bytes
    WHERE source = old.source;
END;

-- Keyed hashes of what was forgotten. A sketch matches nearly the same text; bands find sketches.
CREATE TABLE tombstones (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, sketch BLOB) STRICT;
CREATE TABLE tombstone_bands (
    band INTEGER NOT NULL,
    tombstone INTEGER NOT NULL,
    PRIMARY KEY (band, tombstone)
) STRICT, WITHOUT ROWID;

-- Histories kept by other programs go on through a pause; what falls in one is never taken.
CREATE TABLE pauses (until REAL PRIMARY KEY, since REAL NOT NULL) STRICT, WITHOUT ROWID;

-- The Activity Log holds no content. `until` is set for a Gap.
CREATE TABLE activity (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    until REAL,
    actor TEXT NOT NULL,
    source TEXT,
    event TEXT NOT NULL,
    detail TEXT NOT NULL
) STRICT;
CREATE INDEX activity_gaps ON activity (until) WHERE until IS NOT NULL;
