-- Runs unchanged on SQLite and PostgreSQL. Times are Unix seconds.

-- The edition of the rules for achievements under which a game ended: see games/result.py.
ALTER TABLE matches ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;

-- The end of the week in which one of the pair erased their data, which may come after the end of `month`.
ALTER TABLE hidden_pairs ADD COLUMN week_ends_at DOUBLE PRECISION NOT NULL DEFAULT 0;

-- The post that named the champion, so that a void can correct it.
ALTER TABLE tournaments ADD COLUMN announcement_id BIGINT;

-- When the database was filled from a backup. It has one row at most.
CREATE TABLE restores (
    restored_at DOUBLE PRECISION NOT NULL
);
