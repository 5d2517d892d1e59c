-- Runs unchanged on SQLite and PostgreSQL. Times are Unix seconds.
-- A `version` is NOT NULL so that a write made against an older one fails: see storage/backend.py.

CREATE TABLE guilds (
    guild_id BIGINT PRIMARY KEY,
    settings TEXT NOT NULL
);

CREATE TABLE members (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (user_id, guild_id)
);

-- Offers, games in play and past games. Decks are packed: see storage/packing.py.
CREATE TABLE matches (
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    round_limit INTEGER,
    secret TEXT,
    guild_locale TEXT NOT NULL,
    tournament_id BIGINT,
    pairing INTEGER,
    attempt INTEGER,
    challenger_id BIGINT NOT NULL,
    opponent_id BIGINT,
    status TEXT NOT NULL,
    unranked TEXT,
    turn_seconds INTEGER NOT NULL,
    salt TEXT,
    dealt TEXT,
    started_at DOUBLE PRECISION,
    winner INTEGER,
    ending TEXT,
    abandoned BOOLEAN NOT NULL,
    earned TEXT NOT NULL,
    ended_at DOUBLE PRECISION,
    decks TEXT,
    decks_before TEXT,
    rounds_played INTEGER NOT NULL,
    challenger_unseen INTEGER NOT NULL,
    opponent_unseen INTEGER NOT NULL,
    flipped INTEGER,
    challenger_auto BOOLEAN NOT NULL,
    opponent_auto BOOLEAN NOT NULL,
    reminded BOOLEAN NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    move_at DOUBLE PRECISION,
    repaint_at DOUBLE PRECISION,
    message_id BIGINT NOT NULL,
    muted BOOLEAN NOT NULL DEFAULT FALSE,
    shown_round INTEGER NOT NULL DEFAULT 0,
    contested INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 1
);
CREATE UNIQUE INDEX one_game_in_a_channel ON matches (channel_id) WHERE status = 'playing';
CREATE INDEX offers ON matches (channel_id) WHERE dealt IS NULL;
CREATE INDEX muted_matches ON matches (channel_id) WHERE muted;
CREATE INDEX moves_due ON matches (move_at) WHERE move_at IS NOT NULL;
CREATE INDEX repaints_due ON matches (repaint_at) WHERE repaint_at IS NOT NULL;
CREATE INDEX by_challenger ON matches (challenger_id, started_at);
CREATE INDEX by_opponent ON matches (opponent_id, started_at);
CREATE INDEX finished_games ON matches (guild_id, ended_at, id) WHERE status = 'finished';
CREATE UNIQUE INDEX fixtures ON matches (tournament_id, pairing, attempt) WHERE tournament_id IS NOT NULL;

-- The next four are sums over finished games, kept so that no command has to read them all.
CREATE TABLE standings (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    period INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    beaten INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, period)
);
CREATE INDEX ladder ON standings (guild_id, period, wins DESC, losses, user_id);

CREATE TABLE conquests (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    period INTEGER NOT NULL,
    rival_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, guild_id, period, rival_id)
);
CREATE INDEX conquests_by_rival ON conquests (rival_id);

CREATE TABLE rivalries (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    rival_id BIGINT NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, rival_id)
);
CREATE INDEX rivalries_by_rival ON rivalries (rival_id);

CREATE TABLE careers (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    wars_won INTEGER NOT NULL,
    casualties INTEGER NOT NULL,
    comeback DOUBLE PRECISION,
    last_game_at DOUBLE PRECISION NOT NULL,
    achievements TEXT NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id)
);

CREATE TABLE tournaments (
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    secret TEXT NOT NULL,
    guild_locale TEXT NOT NULL,
    opened_at DOUBLE PRECISION NOT NULL,
    opener_id BIGINT NOT NULL,
    threads BOOLEAN NOT NULL,
    phase TEXT NOT NULL,
    salt TEXT,
    champion_id BIGINT,
    announced BOOLEAN NOT NULL,
    starters TEXT NOT NULL,
    archived TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    stale BOOLEAN NOT NULL,
    muted BOOLEAN NOT NULL,
    due_at DOUBLE PRECISION,
    version INTEGER NOT NULL DEFAULT 1
);
CREATE UNIQUE INDEX one_tournament_in_a_channel ON tournaments (channel_id) WHERE phase IN ('open', 'running');
CREATE INDEX muted_tournaments ON tournaments (channel_id) WHERE muted;
CREATE INDEX tournaments_due ON tournaments (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX titles ON tournaments (champion_id, guild_id);

CREATE TABLE entrants (
    tournament_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (tournament_id, user_id)
);
CREATE INDEX entries ON entrants (user_id);

-- The interactions already acted on, so that a second process cannot act on them again.
CREATE TABLE receipts (
    interaction_id BIGINT PRIMARY KEY,
    taken_at DOUBLE PRECISION NOT NULL
);

-- "This pair's n-th game today", so that two deals at one moment cannot both be the tenth.
CREATE TABLE meetings (
    lower_id BIGINT NOT NULL,
    higher_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    day INTEGER NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (lower_id, higher_id, guild_id, day, number)
);

CREATE TABLE registered_commands (
    application_id BIGINT PRIMARY KEY,
    digest TEXT NOT NULL
);
