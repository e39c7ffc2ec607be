"""The API's `Player` and `Act` messages."""

from collections.abc import Mapping

from citadels.services.players.acts import RecordedAct
from citadels.services.players.directory import Identity
from citadels.services.players.site_invitations import SiteInvitation
from citadels.services.presenting.game import timestamp
from citadels.v1 import admin_pb2
from citadels.v1.lobby_pb2 import Player


def public_player(identity: Identity) -> Player:
    """What anyone may know of a player."""
    return Player(id=identity.id, name=identity.row.name, program=identity.row.program)


def whole_player(identity: Identity) -> Player:
    """What only the player and moderators may know."""
    row, player = identity.row, public_player(identity)
    player.username, player.moderator = row.username, row.moderator
    player.muted, player.banned, player.name_locked = row.muted, row.banned, row.name_locked
    player.warning = row.warning
    if row.muted_until:
        player.muted_until.FromDatetime(row.muted_until)
    if row.banned_until:
        player.banned_until.FromDatetime(row.banned_until)
    return player


def to_act(recorded: RecordedAct, names: Mapping[str, str]) -> admin_pb2.Act:
    act = recorded.act
    return admin_pb2.Act(
        time=timestamp(round(recorded.at.timestamp() * 1000)),
        kind=admin_pb2.ActKind.Value(f"ACT_KIND_{act.kind.upper()}"),
        author_id=act.author_id,
        author_name=names.get(act.author_id, ""),
        player_id=act.player_id,
        player_name=names.get(act.player_id, ""),
        game_id=act.game_id,
        detail=act.detail,
        reason=act.reason,
    )


def to_site_invitation(invitation: SiteInvitation) -> admin_pb2.SiteInvitation:
    code, note, uses, used, expires_at = invitation
    message = admin_pb2.SiteInvitation(code=code, note=note, uses=uses, used=used)
    message.expire_time.FromDatetime(expires_at)
    return message
