-- Runs unchanged on SQLite and PostgreSQL. A `day` is counted from 1 January 1970, by UTC.

-- An attempt at the daily deal is a private match. Its score and streak are set once it is played to its end.
ALTER TABLE matches ADD COLUMN day INTEGER;
ALTER TABLE matches ADD COLUMN daily_score INTEGER;
ALTER TABLE matches ADD COLUMN daily_streak INTEGER NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX one_attempt_a_day ON matches (challenger_id, day) WHERE day IS NOT NULL;
DROP INDEX one_private_game;
CREATE UNIQUE INDEX one_private_game ON matches (challenger_id, guild_id)
    WHERE private AND ended_at IS NULL AND day IS NULL;

CREATE TABLE daily_deals (
    day INTEGER PRIMARY KEY,
    secret TEXT NOT NULL
);

-- Who has had their attempt at a deal that is still open. It is a hash, since an erasure must give no second one.
CREATE TABLE daily_tickets (
    day INTEGER NOT NULL,
    ticket BIGINT NOT NULL,
    PRIMARY KEY (day, ticket)
);

-- Who has used /daily on which server, for a deal that is still open.
CREATE TABLE daily_visits (
    guild_id BIGINT NOT NULL,
    day INTEGER NOT NULL,
    user_id BIGINT NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
);

-- Which achievements there were when the career was last counted from its first game: see models/achievements.py.
ALTER TABLE careers ADD COLUMN catalogue TEXT NOT NULL DEFAULT '';
