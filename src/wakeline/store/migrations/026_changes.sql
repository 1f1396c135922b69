-- With a `size`, `text` holds only how the revision differs from the next: see `store/notes.py`.
ALTER TABLE note_revisions ADD COLUMN size INTEGER;
