-- Runs unchanged on SQLite and PostgreSQL.

-- A game outside the bot's servers has a `guild_id` of 0. If it is on a server all the same, this is for its links.
ALTER TABLE matches ADD COLUMN host_id BIGINT;
-- Only a slow game has it. It is JSON: see models/pace.py.
ALTER TABLE matches ADD COLUMN slow_turns TEXT;
