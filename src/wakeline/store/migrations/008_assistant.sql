-- Assistant History. A session is the turns that share its id.
CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    at REAL NOT NULL,
    question TEXT NOT NULL,
    answer TEXT, -- NULL once something that it rested on was forgotten
    sufficient INTEGER NOT NULL,
    receipt TEXT NOT NULL, -- JSON; its evidence is IDs only
    words TEXT NOT NULL -- JSON: the terms of the question, which forgetting looks for
) STRICT;
CREATE INDEX turns_by_session ON turns (session);

-- What a turn would lose its words with. An Item's place is kept, since the turn may outlive it.
CREATE TABLE turn_mentions (
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    sort TEXT NOT NULL CHECK (sort IN ('id', 'project', 'word')),
    name TEXT NOT NULL,
    source TEXT,
    project TEXT,
    at REAL,
    PRIMARY KEY (turn, sort, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX turn_mentions_by_name ON turn_mentions (sort, name);

CREATE TABLE reports (
    start TEXT NOT NULL, -- a local date
    period TEXT NOT NULL,
    written_at REAL NOT NULL,
    item_seq INTEGER NOT NULL, -- the last Item that it saw
    is_empty INTEGER NOT NULL,
    PRIMARY KEY (start, period)
) STRICT, WITHOUT ROWID;

-- The lines of the reports, one for each Item, so that forgetting takes a line and not the report.
CREATE TABLE journal (
    id TEXT NOT NULL,
    at REAL NOT NULL,
    part TEXT NOT NULL,
    text TEXT NOT NULL,
    ref TEXT NOT NULL,
    title TEXT NOT NULL,
    pool TEXT NOT NULL,
    source TEXT NOT NULL,
    project TEXT,
    PRIMARY KEY (id, at)
) STRICT, WITHOUT ROWID;
CREATE INDEX journal_by_time ON journal (at);

-- Items that stay, but said something that was forgotten, so that no report may quote them.
CREATE TABLE unreported (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
