-- A draft is a rough vector, which serves until the model's own replaces it.
ALTER TABLE vectors ADD COLUMN is_draft INTEGER NOT NULL DEFAULT 0;
