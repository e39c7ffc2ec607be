"""The features of a node, each with the services that put it in the API. They start in order."""

from citadels.services.api.account import AccountService
from citadels.services.api.admin import AdminService
from citadels.services.api.catalog import CatalogService
from citadels.services.api.chat import ChatService
from citadels.services.api.feed import FeedService
from citadels.services.api.game import GameService
from citadels.services.api.lobby import LobbyService
from citadels.services.api.notice import NoticeService
from citadels.services.api.rating import RatingService
from citadels.services.api.replay import ReplayService
from citadels.services.api.review import ReviewService
from citadels.services.api.service import Service
from citadels.services.api.share import ShareService
from citadels.services.api.tournament import TournamentService
from citadels.services.chat.feature import CHAT
from citadels.services.feed.feature import FEED
from citadels.services.games.feature import GAMES
from citadels.services.lobby.feature import LOBBY
from citadels.services.notices.feature import NOTICES
from citadels.services.players.feature import PLAYERS
from citadels.services.ratings.feature import RATINGS
from citadels.services.reports.feature import REPORTING
from citadels.services.review.feature import REVIEW
from citadels.services.runtime.feature import Feature
from citadels.services.sharing.feature import SHARING
from citadels.services.site.feature import SITE
from citadels.services.tournaments.feature import TOURNAMENTS
from citadels.services.upkeep.feature import UPKEEP

FEATURES: dict[Feature, list[type[Service]]] = {
    SITE: [CatalogService],
    PLAYERS: [AccountService, AdminService],
    GAMES: [GameService],
    RATINGS: [RatingService],
    TOURNAMENTS: [TournamentService],
    LOBBY: [LobbyService, ReplayService],
    NOTICES: [NoticeService],
    CHAT: [ChatService],
    REVIEW: [ReviewService],
    FEED: [FeedService],
    UPKEEP: [],
    REPORTING: [],
    SHARING: [ShareService],
}

PROJECTIONS = {one.name: one for feature in FEATURES for one in feature.projections}
CHECKS = {kind: check for feature in FEATURES for kind, check in feature.streams.items()}
UPGRADE_STEPS = {name: step for one in FEATURES for name, step in one.upgrade_steps.items()}
