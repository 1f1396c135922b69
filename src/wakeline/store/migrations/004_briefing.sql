-- The briefing reads the newest few of each of these, however much else the store holds.
-- `store/work.py` repeats each condition word for word, or SQLite would not use the index.
CREATE INDEX items_own_work ON items (at, project, pool, kind)
WHERE kind IN ('commit', 'file', 'note', 'document') AND coalesce(author, 'me') = 'me'
    AND coalesce(data ->> 'edited', kind != 'document' OR author = 'me');

CREATE INDEX items_left_open ON items (at, project, pool) WHERE data ->> 'open' IS NOT NULL;

CREATE INDEX items_with_agents ON items (at, project) WHERE pool = 'agents';

-- The most pressing todos are found without ranking them all. `store/todos.py` repeats this.
CREATE INDEX todos_by_pressure ON assertions (
    trust = 'fact',
    coalesce(
        unixepoch(json_patch(data, edits) ->> 'due'),
        iif(json_patch(data, edits) ->> 'urgency' = 'high', at, NULL)
    )
) WHERE predicate = 'todo' AND done_at IS NULL AND valid_until IS NULL AND trust != 'rejected';
