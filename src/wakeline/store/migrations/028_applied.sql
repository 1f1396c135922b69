-- Others' commits, by when the user applied them.
CREATE INDEX items_applied ON items (data ->> 'applied')
WHERE kind = 'commit' AND data ->> 'applied' IS NOT NULL;
