"""Builds a node's parts from the bottom up, and hands each only what it needs.

Each class builds one feature, starts its background work, and keeps what later features use.
"""

from dataclasses import dataclass
from functools import partial

from citadels.engine.text import Sentence
from citadels.eventstore import Database, EventStore, Hints
from citadels.services.api.account import AccountService
from citadels.services.api.admin import AdminService
from citadels.services.api.catalog import CatalogService
from citadels.services.api.chat import ChatService
from citadels.services.api.feed import FeedService
from citadels.services.api.game import GameService
from citadels.services.api.lobby import LobbyService
from citadels.services.api.rating import RatingService
from citadels.services.api.replay import ReplayService
from citadels.services.api.review import ReviewService
from citadels.services.api.service import Service
from citadels.services.api.tournament import TournamentService
from citadels.services.chat import rooms
from citadels.services.chat.rows import MessageRows, MuteRows
from citadels.services.chat.talk import Talk
from citadels.services.feed import memberships
from citadels.services.feed.player_stream import PlayerStreams
from citadels.services.feed.public import PublicFeed
from citadels.services.games import bot_moves, follower, pool_jobs, streams, timekeeper
from citadels.services.games.access import Access
from citadels.services.games.backlog import backlog_of
from citadels.services.games.creation import Creation
from citadels.services.games.history import HistoryReader
from citadels.services.games.invite_code_rows import InviteCodeRows
from citadels.services.games.invite_codes import InviteCodes
from citadels.services.games.moves import Moves
from citadels.services.games.quotas import Quotas
from citadels.services.games.registry import Games
from citadels.services.games.renames import announce_renames
from citadels.services.games.stored_games import StoredGames
from citadels.services.games.waiting import WaitingSeats
from citadels.services.games.watching import Watching
from citadels.services.lobby import exhibition, seeking_tables
from citadels.services.lobby.invitations import Invitations
from citadels.services.lobby.matchmaking import Matchmaking
from citadels.services.lobby.pages import GamePages
from citadels.services.lobby.records import Records
from citadels.services.lobby.rematches import Rematches
from citadels.services.lobby.seeks import Seeks
from citadels.services.lobby.tables import Tables
from citadels.services.node.projections import run_feed
from citadels.services.node.settings import Settings
from citadels.services.players import departures, directory, guesses, moderation
from citadels.services.players.account_rows import AccountRows
from citadels.services.players.accounts import Accounts
from citadels.services.players.acts import Acts
from citadels.services.players.players import Players
from citadels.services.players.rows import PlayerRows
from citadels.services.players.tokens import Tokens
from citadels.services.presenting.chat import ChatMessages
from citadels.services.presenting.feed import FeedMessages
from citadels.services.presenting.game import GameMessages
from citadels.services.presenting.tournament import TournamentMessages
from citadels.services.presenting.updates import Updates
from citadels.services.ratings.best_game import BestGame
from citadels.services.ratings.profiles import Profiles
from citadels.services.ratings.rows import RatingRows
from citadels.services.review import jobs
from citadels.services.review.advice import Advice
from citadels.services.review.reviews import Reviews
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.pool import ProcessPool
from citadels.services.runtime.rates import Rate
from citadels.services.runtime.server_key import server_key
from citadels.services.runtime.topics import HintTopics
from citadels.services.tournaments import director
from citadels.services.tournaments.access import TournamentAccess
from citadels.services.tournaments.organising import Tournaments
from citadels.services.tournaments.registry import Registry as TournamentRegistry
from citadels.services.tournaments.rows import TournamentRows


@dataclass(frozen=True)
class Assembled:
    """What the ports and the shutdown need."""

    services: list[Service]
    tokens: Tokens
    streams: streams.Streams


async def assemble(
    settings: Settings,
    database: Database,
    hints: Hints,
    heartbeat: DatabaseHeartbeat,
    background: Background,
) -> Assembled:
    """Builds the services, and starts what their parts do without being called."""
    core = _Core(settings, database, hints, heartbeat, background, await server_key(database))
    games = _Games(core)
    ratings = _Ratings(core, games)
    lobby = _Lobby(core, games, ratings)
    tournaments = _Tournaments(core, games)
    chat = _Chat(core, games)
    accounts = _Accounts(core, games, lobby, tournaments, chat)
    services = [
        _game_service(core, games, lobby, chat),
        _lobby_service(core, games, lobby, accounts),
        _replay_service(core, games, lobby),
        _review_service(core, games),
        _feed_service(core, games, tournaments),
        CatalogService(settings.limits.record_bytes),
        ratings.service,
        tournaments.service,
        chat.service,
        accounts.service,
        accounts.admin_service,
    ]
    return Assembled(services, core.tokens, games.streams)


class _Core:
    """What every feature may use: the store, the clock, topics, and who each player is."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        hints: Hints,
        heartbeat: DatabaseHeartbeat,
        background: Background,
        key: bytes,
    ) -> None:
        self.settings, self.limits = settings, settings.limits
        self.database, self.key = database, key
        self.heartbeat, self.now = heartbeat, heartbeat.now
        self.background = background
        self.topics = HintTopics(hints)
        self.store = EventStore(database, hints, metrics.count_commit)
        self.creations = Rate(self.limits.creations_per_minute, Sentence("rate_of_creations"))
        self.acts = Acts(database)

        rows, cached = PlayerRows(database), self.limits.cached_players
        self.player_rows = rows
        self.directory = directory.Directory(rows, self.topics.of("player"), cached)
        self.tokens = Tokens(rows, self.directory, key, cached)
        heartbeat.went_back.subscribe(lambda _: background.start(self.directory.forget_all()))
        background.every(directory.POLL_SECONDS, self.directory.poll)


class _Games:
    def __init__(self, core: _Core) -> None:
        database, store, limits = core.database, core.store, core.limits
        self.games = games = Games(store, core.now, core.settings.timing, limits.cached_games)
        self.history, self.stored_games = HistoryReader(store), StoredGames(store)
        self.waiting = WaitingSeats(games, store)
        codes = InviteCodes(InviteCodeRows(database), limits.guesses_per_minute)
        self.creation = Creation(games, codes, Quotas(database, limits), core.creations, core.key)

        # These are built here because a private tournament's entrants may watch its games.
        self.tournament_rows = TournamentRows(database)
        self.tournaments = TournamentRegistry(self.tournament_rows, core.now)
        self.tournament_access = TournamentAccess(self.tournaments, self.creation.derive_id)
        self.access = Access(games, codes, self.tournament_access)

        self.streams = streams.Streams(core.directory, core.tokens, limits)
        self.watching = Watching(self.streams, self.history)
        self.updates = Updates(core.directory)
        self.messages = GameMessages(core.directory, self.access, games, self.waiting)
        self._start(core)

    def _start(self, core: _Core) -> None:
        games, store, background = self.games, core.store, core.background
        settings = core.settings
        pool = ProcessPool(
            settings.bot_processes, bot_moves.NICENESS, pool_jobs.prepare, background
        )
        thinking = bot_moves.Thinking(pool, self.stored_games, store, core.now, settings.think_time)
        keeper = timekeeper.Timekeeper(
            games, store, thinking, core.topics, core.heartbeat, background
        )
        others = follower.Follower(games, store, core.topics, background)
        announce_renames(core.directory, games, store, background)
        games.dropped.subscribe(self.history.forget)
        games.dropped.subscribe(self.stored_games.forget)
        core.heartbeat.went_back.subscribe(lambda _: self.stored_games.forget_all())
        core.heartbeat.went_back.subscribe(lambda _: games.drop_all())
        core.heartbeat.went_back.subscribe(lambda _: self.streams.went_back())
        background.every(timekeeper.POLL_SECONDS, keeper.poll)
        background.every(follower.SWEEP_SECONDS, others.sweep)
        background.every(streams.TICK_SECONDS, self.streams.tick)
        background.every(streams.FREQUENT_TICK_SECONDS, self.streams.tick_frequent)
        metrics.STREAMS.set_function(self.streams.__len__)
        metrics.CACHED_GAMES.set_function(games.live.__len__)


class _Ratings:
    def __init__(self, core: _Core, games: _Games) -> None:
        self.rows = RatingRows(core.database)
        profiles = Profiles(self.rows, core.directory, core.limits.page_size)
        best_game = BestGame(core.store, self.rows, core.now)
        self.service = RatingService(profiles, best_game, games.messages)


class _Lobby:
    def __init__(self, core: _Core, games: _Games, ratings: _Ratings) -> None:
        live, creation, store = games.games, games.creation, core.store
        self.invitations = Invitations(live, store, core.directory, core.limits)
        self.tables = Tables(live, creation, store, self.invitations)
        self.rematches = Rematches(live, creation, self.invitations)
        self.pages = GamePages(store, games.waiting, core.limits.page_size)

        self.seeks, ratings_of = Seeks(core.database), ratings.rows.ratings_of
        self.matchmaking = Matchmaking(live, creation, store, self.seeks, ratings_of)
        seeking = seeking_tables.SeekingTables(
            live, store, self.seeks, self.matchmaking, ratings_of, games.streams.has, core.heartbeat
        )
        core.background.every(seeking_tables.SWEEP_SECONDS, seeking.sweep)
        core.background.every(seeking_tables.FORGET_SECONDS, seeking.forget)
        if core.settings.exhibition:
            keep = partial(exhibition.keep_exhibition, store, creation)
            core.background.every(exhibition.CHECK_SECONDS, keep)


class _Tournaments:
    def __init__(self, core: _Core, games: _Games) -> None:
        registry, rows, access = games.tournaments, games.tournament_rows, games.tournament_access
        creation, page_size = games.creation, core.limits.page_size
        self.director = director.Director(registry, rows, games.games, creation, core.store)
        self.organising = Tournaments(
            registry, rows, access, self.director, creation, core.creations, page_size
        )
        core.background.every(director.SWEEP_SECONDS, self.director.sweep)
        messages = TournamentMessages(core.directory, access)
        self.service = TournamentService(self.organising, access, messages)


class _Chat:
    def __init__(self, core: _Core, games: _Games) -> None:
        said, mutes = MessageRows(core.database), MuteRows(core.database)
        chat_rooms = rooms.Rooms(said, games.games, core.topics.by_key("chat"))
        self.talk = Talk(
            said, mutes, chat_rooms, core.directory, core.acts, games.games, core.limits
        )
        core.background.every(rooms.SWEEP_SECONDS, chat_rooms.sweep)
        self.messages = ChatMessages(core.directory)
        self.service = ChatService(games.access, self.talk, self.messages)


class _Accounts:
    """Accounts and moderation. They come last, as they take a player out of every feature."""

    def __init__(
        self, core: _Core, games: _Games, lobby: _Lobby, tournaments: _Tournaments, chat: _Chat
    ) -> None:
        database, limits, rows = core.database, core.limits, core.player_rows
        leaving = [
            tournaments.organising.dismiss,
            lobby.invitations.decline_all,
            lobby.tables.leave_all,
        ]
        erasing = [lobby.seeks.erase, chat.talk.erase, core.acts.erase]
        departing = departures.Departures(database, leaving, erasing)
        core.background.every(departures.SETTLE_SECONDS, departing.settle)
        self.players = Players(rows, core.directory, departing, limits.name_length)

        passwords = guesses.PasswordGuesses(database, core.key, limits.guesses_per_minute)
        lookups = Rate(limits.guesses_per_minute, Sentence("rate_of_usernames"))
        accounts = Accounts(AccountRows(database), rows, core.directory, passwords, lookups)
        core.background.every(guesses.FORGET_SECONDS, passwords.forget_old)
        self.service = AccountService(accounts, self.players, core.creations)

        moderating = moderation.Moderation(database, core.directory, departing, limits.name_length)
        self.admin_service = AdminService(
            moderating,
            core.acts,
            core.directory,
            games.games,
            lobby.pages,
            games.messages,
            chat.talk,
            chat.messages,
        )


def _game_service(core: _Core, games: _Games, lobby: _Lobby, chat: _Chat) -> GameService:
    return GameService(
        games.access,
        Moves(games.games, games.history),
        games.history,
        games.streams,
        games.watching,
        lobby.rematches,
        games.updates,
        games.messages,
        chat.talk,
        chat.messages,
        core.now,
    )


def _lobby_service(core: _Core, games: _Games, lobby: _Lobby, accounts: _Accounts) -> LobbyService:
    return LobbyService(
        accounts.players,
        core.tokens,
        core.creations,
        games.access,
        lobby.tables,
        lobby.invitations,
        lobby.matchmaking,
        lobby.rematches,
        lobby.pages,
        games.messages,
    )


def _replay_service(core: _Core, games: _Games, lobby: _Lobby) -> ReplayService:
    records = Records(
        games.history, games.creation, lobby.invitations, core.directory, core.now, core.limits
    )
    return ReplayService(
        games.access, records, games.streams, games.watching, games.updates, games.messages
    )


def _review_service(core: _Core, games: _Games) -> ReviewService:
    limits, stored_games, background = core.limits, games.stored_games, core.background
    # Reviews have a pool of their own, so that no bot's move waits behind one.
    pool = ProcessPool(core.settings.review_processes, jobs.NICENESS, pool_jobs.prepare, background)
    reviews = Reviews(
        core.database,
        pool,
        stored_games,
        games.streams,
        background,
        core.now,
        limits.reviews_per_minute,
    )
    advice = Advice(pool, stored_games, limits.hints_per_minute)
    return ReviewService(
        games.access, reviews, advice, games.history, games.streams, core.directory
    )


def _feed_service(core: _Core, games: _Games, tournaments: _Tournaments) -> FeedService:
    store, background = core.store, core.background
    public = PublicFeed(store.feed, games.streams)
    members = memberships.Memberships(games.games, store, core.topics, background)
    player_streams = PlayerStreams(games.games, games.history, members, games.streams)
    background.start(public.wake_readers())
    background.every(memberships.SWEEP_SECONDS, members.sweep)
    backlog = backlog_of(core.database, store, core.settings.timing)
    run_feed(core.database, store.feed, backlog, [tournaments.director.projection], background)
    messages = FeedMessages(core.directory, games.updates, core.now)
    return FeedService(public, player_streams, messages)
