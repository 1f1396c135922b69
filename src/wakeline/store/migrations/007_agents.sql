-- What each agent was given. `ids` is a JSON list; `session` and `told` are keyed hashes.
CREATE TABLE receipts (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    agent TEXT,
    occasion TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    ids TEXT NOT NULL,
    session BLOB,
    told BLOB NOT NULL
) STRICT;
CREATE INDEX receipts_by_session ON receipts (session) WHERE session IS NOT NULL;
CREATE INDEX receipts_by_agent ON receipts (agent);

-- Keyed hashes of the notes that came from another tool, so that none comes twice.
CREATE TABLE adopted_notes (digest BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;
