"""The rules of Citadels, with no I/O, clock or randomness of their own. See docs/engine.md."""

from citadels.engine.board import (
    OPEN,
    SPECTATOR,
    Built,
    CharacterView,
    Place,
    Prompt,
    Result,
    Score,
    ScoreLine,
    SeatView,
    Secrets,
    SeenFact,
    TurnView,
    View,
)
from citadels.engine.cards import DISTRICT_TYPES
from citadels.engine.chance import Chance, SeededChance, mix, seed_hash
from citadels.engine.decider import decide, offers, reshuffle, start
from citadels.engine.editions import CHARACTERS, DISTRICTS, EDITIONS
from citadels.engine.errors import IllegalMove, IllegalSetup, InconsistentEvent, UnreadableMove
from citadels.engine.events import RULES_VERSION, Event, evolve, fold
from citadels.engine.game import Game
from citadels.engine.legality import check
from citadels.engine.moves import Blank, Move, Offer, fill
from citadels.engine.notation import parse_move
from citadels.engine.origins import Position, SeatPosition, Setup
from citadels.engine.positions import read_position
from citadels.engine.presets import PRESETS
from citadels.engine.redaction import seen
from citadels.engine.state import State
from citadels.engine.views import view

__all__ = [
    "CHARACTERS",
    "DISTRICTS",
    "DISTRICT_TYPES",
    "EDITIONS",
    "OPEN",
    "PRESETS",
    "RULES_VERSION",
    "SPECTATOR",
    "Blank",
    "Built",
    "Chance",
    "CharacterView",
    "Event",
    "Game",
    "IllegalMove",
    "IllegalSetup",
    "InconsistentEvent",
    "Move",
    "Offer",
    "Place",
    "Position",
    "Prompt",
    "Result",
    "Score",
    "ScoreLine",
    "SeatPosition",
    "SeatView",
    "Secrets",
    "SeededChance",
    "SeenFact",
    "Setup",
    "State",
    "TurnView",
    "UnreadableMove",
    "View",
    "check",
    "decide",
    "evolve",
    "fill",
    "fold",
    "mix",
    "offers",
    "parse_move",
    "read_position",
    "reshuffle",
    "seed_hash",
    "seen",
    "start",
    "view",
]
