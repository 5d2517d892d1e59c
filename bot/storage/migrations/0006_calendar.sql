-- Runs unchanged on SQLite and PostgreSQL. Times are Unix seconds.

ALTER TABLE tournaments ADD COLUMN name TEXT NOT NULL DEFAULT '';
-- JSON, or NULL for one that is started by hand: see storage/tournaments.py.
ALTER TABLE tournaments ADD COLUMN schedule TEXT;
ALTER TABLE tournaments ADD COLUMN reminded BOOLEAN NOT NULL DEFAULT FALSE;
-- A JSON list of places among the entrants, so that an erasure has no id to change here.
ALTER TABLE tournaments ADD COLUMN withdrawn TEXT NOT NULL DEFAULT '[]';
CREATE INDEX by_opener ON tournaments (opener_id);

-- A channel has room for one of each kind.
DROP INDEX one_tournament_in_a_channel;
CREATE UNIQUE INDEX one_tournament_in_a_channel ON tournaments (channel_id, (schedule IS NULL))
WHERE phase IN ('open', 'running');

-- One row for each server that has asked for announcements or a champion's role.
-- `month` is the first that is still to be announced, like 202612.
CREATE TABLE crownings (
    guild_id BIGINT PRIMARY KEY,
    guild_locale TEXT NOT NULL,
    month INTEGER NOT NULL,
    due_at DOUBLE PRECISION,
    version INTEGER NOT NULL
);
CREATE INDEX crownings_due ON crownings (due_at) WHERE due_at IS NOT NULL;

-- Whom the bot gave a role, since listing a role's members needs a privileged intent.
-- A row is written before Discord is asked, and `given` once it has agreed.
CREATE TABLE role_holders (
    guild_id BIGINT NOT NULL,
    role_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    given BOOLEAN NOT NULL,
    PRIMARY KEY (guild_id, role_id, user_id)
);
CREATE INDEX roles_held ON role_holders (user_id);
