-- Runs unchanged on SQLite and PostgreSQL. Times are Unix seconds, and a `day` is a date, counted from 1 January 1970.

-- An attempt at the daily deal has its own deadline. Those begun so far close at 01:00 UTC.
ALTER TABLE matches ADD COLUMN closes_at DOUBLE PRECISION;
UPDATE matches SET closes_at = (day + 1) * 86400.0 + 3600 WHERE day IS NOT NULL;

-- 0 unless it was finished for stars.
ALTER TABLE matches ADD COLUMN daily_stars INTEGER NOT NULL DEFAULT 0;

-- Whether the secret is kept until the date has closed in every zone. So far it was shown from 01:00 UTC.
ALTER TABLE daily_deals ADD COLUMN every_zone BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE timers SET due_at = 0 WHERE kind = 'daily_deal';

-- Each server's latest daily post, which is edited as people finish.
CREATE TABLE daily_post_messages (
    guild_id BIGINT PRIMARY KEY,
    day INTEGER NOT NULL,
    channel_id BIGINT NOT NULL,
    message_id BIGINT,
    is_first BOOLEAN NOT NULL,
    text_hash TEXT NOT NULL,
    checked_at DOUBLE PRECISION NOT NULL
);
