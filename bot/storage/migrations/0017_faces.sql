-- Runs unchanged on SQLite and PostgreSQL.

-- It stands in for a name that a picture cannot draw.
ALTER TABLE members ADD COLUMN username TEXT NOT NULL DEFAULT '';

-- The hash of their avatar, and the server if it is one that they have only there.
ALTER TABLE members ADD COLUMN avatar TEXT;
ALTER TABLE members ADD COLUMN avatar_guild_id BIGINT;
