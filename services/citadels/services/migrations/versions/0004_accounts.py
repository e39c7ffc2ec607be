"""Accounts, their devices and wrong passwords; what moderators decide, and the record of it."""

from alembic import op

revision = "0004"
down_revision = "0003"

# The token that a player was made with stays in `players`, where earlier releases look for it.
ACCOUNTS = """
ALTER TABLE players
    ADD username      text    NOT NULL DEFAULT '',
    ADD username_key  text COLLATE "C",
    ADD password_hash text    NOT NULL DEFAULT '',
    ADD program       boolean NOT NULL DEFAULT false,
    ADD moderator     boolean NOT NULL DEFAULT false,
    ADD muted         boolean NOT NULL DEFAULT false,
    ADD banned        boolean NOT NULL DEFAULT false,
    ADD name_locked   boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX players_username ON players (username_key) WHERE username_key IS NOT NULL;

CREATE TABLE devices (
    token_hash   bytea PRIMARY KEY,
    player_id    text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    signed_in_at timestamptz      NOT NULL DEFAULT now()
);
CREATE INDEX devices_player ON devices (player_id);

CREATE FUNCTION note_device_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO player_changes (player_id) VALUES (OLD.player_id);
    RETURN NULL;
END $$;

CREATE TRIGGER changed AFTER UPDATE OR DELETE ON devices
    FOR EACH ROW EXECUTE FUNCTION note_device_change();

-- The address and the username are keyed hashes.
CREATE TABLE password_guesses (
    address  bytea       NOT NULL,
    username bytea       NOT NULL,
    at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX password_guesses_address ON password_guesses (address, at);
CREATE INDEX password_guesses_username ON password_guesses (username, at);
"""

MODERATION = """
CREATE TABLE moderation_acts (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at        timestamptz      NOT NULL DEFAULT now(),
    author_id text COLLATE "C" NOT NULL,
    kind      text             NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    game_id   text COLLATE "C" NOT NULL,
    detail    text             NOT NULL,
    reason    text             NOT NULL
);
CREATE INDEX moderation_acts_player ON moderation_acts (player_id, id);
CREATE UNIQUE INDEX moderation_acts_abort ON moderation_acts (game_id) WHERE kind = 'abort';

-- Recent bans and erasures, whose player may still have a seat somewhere.
CREATE TABLE departures (
    player_id text COLLATE "C" NOT NULL,
    at        timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, at)
);
"""


def upgrade() -> None:
    op.execute(ACCOUNTS)
    op.execute(MODERATION)
