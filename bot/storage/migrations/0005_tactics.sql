-- Runs unchanged on SQLite and PostgreSQL.

ALTER TABLE tournaments ADD COLUMN mode TEXT NOT NULL DEFAULT 'classic';
ALTER TABLE matches ADD COLUMN mode TEXT NOT NULL DEFAULT 'classic';
ALTER TABLE matches ADD COLUMN level TEXT;
-- The choices of the settled rounds, packed: see storage/packing.py.
ALTER TABLE matches ADD COLUMN choices TEXT NOT NULL DEFAULT '';
-- The secret choice of the seat in `flipped`.
ALTER TABLE matches ADD COLUMN reserve INTEGER;
-- Each seat's points before and after, if the game was rated.
ALTER TABLE matches ADD COLUMN rating_changes TEXT;

-- A sum over the rated games of a server's present era. `points` follows from `mu` and `sigma`, and is here to sort by.
CREATE TABLE ratings (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    rivals INTEGER NOT NULL,
    points INTEGER NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id)
);
CREATE INDEX rating_ladder ON ratings (guild_id, points DESC, user_id);
