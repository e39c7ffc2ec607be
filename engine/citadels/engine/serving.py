"""What the server and the terminal need besides the engine's public names and those of `text`.

These may change in any release.
"""

from citadels.engine.history.audit import check_chance, scores_hold
from citadels.engine.knowledge.redaction import insiders
from citadels.engine.knowledge.reversible import is_reversible
from citadels.engine.knowledge.views import secrets
from citadels.engine.rules.scoring import final_result, places, tie_breakers
from citadels.engine.setup.dealing import preview
from citadels.engine.text.respelling import find_card

__all__ = [
    "check_chance",
    "final_result",
    "find_card",
    "insiders",
    "is_reversible",
    "places",
    "preview",
    "scores_hold",
    "secrets",
    "tie_breakers",
]
