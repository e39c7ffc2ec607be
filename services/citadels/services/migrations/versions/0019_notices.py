"""Notices, and the devices and addresses that they go to."""

from alembic import op

revision = "0019"
down_revision = "0018"

TABLES = """
CREATE TABLE notices (
    player_id text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    key       text COLLATE "C" NOT NULL,
    notice    jsonb            NOT NULL,
    at        timestamptz      NOT NULL DEFAULT now(),
    to_mail   boolean          NOT NULL,
    PRIMARY KEY (player_id, key)
);
CREATE INDEX notices_at ON notices (at);

CREATE TABLE unwanted_notices (
    player_id text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      text COLLATE "C" NOT NULL,
    PRIMARY KEY (player_id, kind)
);

CREATE TABLE push_devices (
    id               text COLLATE "C" PRIMARY KEY,
    player_id        text COLLATE "C" NOT NULL,
    token_hash       bytea       NOT NULL REFERENCES devices ON UPDATE CASCADE ON DELETE CASCADE,
    endpoint         text        NOT NULL,
    p256dh           bytea       NOT NULL,
    auth             bytea       NOT NULL,
    language         text        NOT NULL,
    label            text        NOT NULL,
    at               timestamptz NOT NULL DEFAULT now(),
    resting_until_ms bigint      NOT NULL DEFAULT 0
);
CREATE INDEX push_devices_player ON push_devices (player_id);
CREATE INDEX push_devices_token ON push_devices (token_hash);

CREATE TABLE emails (
    player_id     text COLLATE "C" PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    address       text COLLATE "C" NOT NULL,
    language      text    NOT NULL,
    confirmed     boolean NOT NULL DEFAULT false,
    wants_notices boolean NOT NULL DEFAULT true,
    mailed_ms     bigint  NOT NULL DEFAULT 0
);
CREATE INDEX emails_address ON emails (lower(address));

CREATE TABLE letters (
    inbox text COLLATE "C" NOT NULL,
    at    timestamptz      NOT NULL DEFAULT now()
);
CREATE INDEX letters_inbox ON letters (inbox);

-- Unlogged, since a look matters for seconds: it costs no wait for the disk.
CREATE UNLOGGED TABLE looks (
    player_id text COLLATE "C" NOT NULL,
    game_id   text COLLATE "C" NOT NULL,
    node      text COLLATE "C" NOT NULL,
    until_ms  bigint           NOT NULL,
    PRIMARY KEY (player_id, game_id, node)
);
"""


def upgrade() -> None:
    op.execute(TABLES)
