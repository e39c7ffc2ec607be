"""Builds a node's parts from the bottom up, and hands each only what it needs."""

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
from citadels.services.games import bot_moves, follower, streams, thoughts, timekeeper
from citadels.services.games.access import Access
from citadels.services.games.backlog import backlog_of
from citadels.services.games.creation import Creation
from citadels.services.games.history import HistoryReader
from citadels.services.games.invite_code_rows import InviteCodeRows
from citadels.services.games.invite_codes import InviteCodes
from citadels.services.games.moves import Moves
from citadels.services.games.pasts import Pasts
from citadels.services.games.quotas import Quotas
from citadels.services.games.registry import Games
from citadels.services.games.renames import announce_renames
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
from citadels.services.players import directory as player_directory
from citadels.services.players import guesses
from citadels.services.players import moderation as player_moderation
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
from citadels.services.review import jobs as review_jobs
from citadels.services.review.advice import Advice
from citadels.services.review.reviews import Reviews
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.pool import ProcessPool
from citadels.services.runtime.rates import Rate
from citadels.services.runtime.server_key import server_key
from citadels.services.runtime.topics import HintTopics
from citadels.services.tournaments import director as tournament_director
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
    limits, now, topics = settings.limits, heartbeat.now, HintTopics(hints)
    key = await server_key(database)
    store = EventStore(database, hints, metrics.count_commit)
    creations = Rate(limits.creations_per_minute, Sentence("rate_of_creations"))

    # Players
    player_rows = PlayerRows(database)
    directory = player_directory.Directory(player_rows, topics.of("player"), limits.cached_players)
    tokens = Tokens(player_rows, directory, key, limits.cached_players)
    heartbeat.went_back.subscribe(lambda _: background.start(directory.forget_all()))
    background.every(player_directory.POLL_SECONDS, directory.poll)

    # Games
    games = Games(store, now, settings.timing, limits.cached_games)
    history, waiting = HistoryReader(store), WaitingSeats(games, store)
    codes = InviteCodes(InviteCodeRows(database), limits.guesses_per_minute)
    creation = Creation(games, codes, Quotas(database, limits), creations, key)
    cup_rows = TournamentRows(database)
    cups = TournamentRegistry(cup_rows, now)
    cup_access = TournamentAccess(cups, creation.game_id)
    access = Access(games, codes, cup_access.admits)
    open_streams = streams.Streams(directory, tokens, limits)
    watching = Watching(open_streams, history)
    pasts = Pasts(store)
    bot_pool = ProcessPool(settings.bot_processes, bot_moves.NICENESS, thoughts.prepare, background)
    thinking = bot_moves.Thinking(bot_pool, pasts, store, now, settings.think_time)
    keeper = timekeeper.Timekeeper(games, store, thinking, topics, heartbeat, background)
    others = follower.Follower(games, store, topics, background)
    announce_renames(directory, games, store, background)
    games.dropped.subscribe(history.forget)
    games.dropped.subscribe(pasts.forget)
    heartbeat.went_back.subscribe(lambda _: pasts.forget_all())
    heartbeat.went_back.subscribe(lambda _: games.drop_all())
    heartbeat.went_back.subscribe(lambda _: open_streams.went_back())
    background.every(timekeeper.POLL_SECONDS, keeper.poll)
    background.every(follower.SWEEP_SECONDS, others.sweep)
    background.every(streams.TICK_SECONDS, open_streams.tick)
    background.every(streams.FREQUENT_TICK_SECONDS, open_streams.tick_frequent)
    metrics.STREAMS.set_function(open_streams.__len__)
    metrics.CACHED_GAMES.set_function(games.live.__len__)

    # Ratings
    ratings = RatingRows(database)
    profiles = Profiles(ratings, directory, limits.page_size)

    # The lobby
    invitations = Invitations(games, store, directory, limits)
    tables = Tables(games, creation, store, invitations)
    rematches = Rematches(games, creation, invitations)
    seeks = Seeks(database)
    matchmaking = Matchmaking(games, creation, store, seeks, ratings.ratings_of)
    seeking = seeking_tables.SeekingTables(
        games, store, seeks, matchmaking, ratings.ratings_of, open_streams.has, heartbeat
    )
    background.every(seeking_tables.SWEEP_SECONDS, seeking.sweep)
    background.every(seeking_tables.FORGET_SECONDS, seeking.forget)
    records = Records(history, creation, invitations, directory, now, limits)
    pages = GamePages(store, waiting, limits.page_size)
    if settings.exhibition:
        keep = partial(exhibition.keep_exhibition, store, creation)
        background.every(exhibition.CHECK_SECONDS, keep)

    # Reviews have a pool of their own, so that no bot's move waits behind one.
    pool = ProcessPool(
        settings.review_processes, review_jobs.NICENESS, thoughts.prepare, background
    )
    reviews = Reviews(
        database, pool, pasts, open_streams, background, now, limits.reviews_per_minute
    )
    advice = Advice(pool, pasts, limits.hints_per_minute)

    # Tournaments
    director = tournament_director.Director(cups, cup_rows, games, creation, store)
    tournaments = Tournaments(
        cups, cup_rows, cup_access, director, creation, creations, limits.page_size
    )
    background.every(tournament_director.SWEEP_SECONDS, director.sweep)

    # The feed
    public_feed = PublicFeed(store.feed, open_streams)
    members = memberships.Memberships(games, store, topics, background)
    player_streams = PlayerStreams(games, history, members, open_streams)
    background.start(public_feed.wake_readers())
    background.every(memberships.SWEEP_SECONDS, members.sweep)
    reacting = [director.projection]
    backlog = backlog_of(database, store, settings.timing)
    run_feed(database, store.feed, backlog, reacting, background)

    # Accounts and moderation. What takes a player out of a feature goes in one of these lists.
    acts, said = Acts(database), MessageRows(database)
    chat_rooms = rooms.Rooms(said, games, topics.by_key("chat"))
    talk = Talk(said, MuteRows(database), chat_rooms, directory, acts, games, limits)
    background.every(rooms.SWEEP_SECONDS, chat_rooms.sweep)
    leavers = [tournaments.dismiss, invitations.decline_all, tables.leave_all]  # at a ban too
    erasers = [*leavers, seeks.erase, talk.erase, acts.erase]
    players = Players(player_rows, directory, erasers, limits.name_length)
    moderation = player_moderation.Moderation(database, directory, leavers, limits.name_length)
    wrong_passwords = guesses.PasswordGuesses(database, key, limits.guesses_per_minute)
    asking = Rate(limits.guesses_per_minute, Sentence("rate_of_usernames"))
    accounts = Accounts(AccountRows(database), player_rows, directory, wrong_passwords, asking)
    background.every(player_moderation.SETTLE_SECONDS, moderation.settle_bans)
    background.every(guesses.FORGET_SECONDS, wrong_passwords.forget_old)

    # The API
    updates, messages = Updates(directory), GameMessages(directory, access, games, waiting)
    moves, chat = Moves(games, history), ChatMessages(directory)
    services: list[Service] = [
        LobbyService(
            players,
            tokens,
            creations,
            access,
            tables,
            invitations,
            matchmaking,
            rematches,
            pages,
            messages,
        ),
        GameService(
            access,
            moves,
            history,
            open_streams,
            watching,
            rematches,
            updates,
            messages,
            talk,
            chat,
            now,
        ),
        ReplayService(access, records, open_streams, watching, updates, messages),
        AccountService(accounts, players, creations),
        AdminService(moderation, acts, directory, games, pages, messages, talk, chat),
        ChatService(access, talk, chat),
        RatingService(profiles, BestGame(store, ratings, now), messages),
        ReviewService(access, reviews, advice, history, open_streams, directory),
        TournamentService(tournaments, cup_access, TournamentMessages(directory, cup_access)),
        CatalogService(limits.record_bytes),
        FeedService(public_feed, player_streams, FeedMessages(directory, updates, now)),
    ]
    return Assembled(services, tokens, open_streams)
