-- The keyword index is inverted in memory from `terms`, so a passage's row is its only trace.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,  -- the Item's seq, then the passage's number in the low 20 bits
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    digest INTEGER NOT NULL,  -- of the text to embed
    traits INTEGER NOT NULL,
    terms BLOB NOT NULL  -- 32-bit hashes
) STRICT;

-- Keyed by text, so that a rename, a move or an edit elsewhere embeds nothing again.
-- All are of the model that the mark `vectors` names.
CREATE TABLE vectors (digest INTEGER PRIMARY KEY, vector BLOB NOT NULL) STRICT;

-- Vectors that may have lost their last passage.
CREATE TABLE loose_vectors (digest INTEGER PRIMARY KEY, since REAL NOT NULL) STRICT;

CREATE TABLE pools (name TEXT PRIMARY KEY, description TEXT NOT NULL) STRICT, WITHOUT ROWID;
