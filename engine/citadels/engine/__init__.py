"""The rules of Citadels, with no I/O, clock or randomness of their own. See docs/engine.md."""

from citadels.engine.game import Game
from citadels.engine.history.decider import decide, offers, reshuffle, start
from citadels.engine.history.events import RULES_VERSION, Event, evolve, fold
from citadels.engine.knowledge.redaction import seen
from citadels.engine.knowledge.terms import terms
from citadels.engine.knowledge.views import view
from citadels.engine.model.board import (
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
    Terms,
    TurnView,
    View,
)
from citadels.engine.model.chance import Chance, SeededChance, mix, seed_hash
from citadels.engine.model.errors import (
    IllegalMove,
    IllegalSetup,
    InconsistentEvent,
    UnreadableMove,
)
from citadels.engine.model.hooks import DISTRICT_TYPES
from citadels.engine.model.moves import Blank, Move, Offer, fill
from citadels.engine.model.origins import Position, SeatPosition, Setup
from citadels.engine.model.state import State
from citadels.engine.sampling import Knowledge
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS, EDITIONS
from citadels.engine.setup.legality import check
from citadels.engine.setup.positions import read_position
from citadels.engine.setup.presets import PRESETS
from citadels.engine.text.notation import parse_move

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
    "Knowledge",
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
    "Terms",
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
    "terms",
    "view",
]
