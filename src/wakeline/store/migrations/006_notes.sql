-- `stamp` is the file's inode, time and size when it was last read.
CREATE TABLE notes (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    revision INTEGER NOT NULL,
    hash TEXT NOT NULL,
    stamp TEXT NOT NULL,
    summary TEXT NOT NULL,
    description TEXT,
    project TEXT,
    deleted INTEGER NOT NULL
) STRICT;
CREATE INDEX notes_by_path ON notes (path);

CREATE TABLE note_revisions (
    note TEXT NOT NULL REFERENCES notes ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    at REAL NOT NULL,
    agent TEXT,
    text TEXT NOT NULL,
    PRIMARY KEY (note, revision)
) STRICT;

-- A link keeps the target that it first found, so it survives that note's moves.
CREATE TABLE note_links (
    note TEXT NOT NULL REFERENCES notes ON DELETE CASCADE,
    written TEXT NOT NULL,
    target TEXT REFERENCES notes ON DELETE SET NULL,
    PRIMARY KEY (note, written)
) STRICT, WITHOUT ROWID;
CREATE INDEX note_links_by_target ON note_links (target);

CREATE TABLE note_folders (path TEXT PRIMARY KEY, description TEXT NOT NULL) STRICT, WITHOUT ROWID;
