-- Pages that were written before this format may hold old copies of rows; see store/slack.py.
-- A migration cannot reach those, so the Store rewrites every page when it finds this mark.
INSERT INTO marks SELECT 'has_slack', 1 FROM sqlite_sequence LIMIT 1;
