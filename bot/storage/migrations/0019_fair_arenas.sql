-- Runs unchanged on SQLite and PostgreSQL.

-- Which rules an arena's table follows. Those that have ended keep the first, in which a forfeit gave no points.
ALTER TABLE tournaments ADD COLUMN edition INTEGER NOT NULL DEFAULT 2;
UPDATE tournaments SET edition = 1 WHERE phase NOT IN ('open', 'running');
