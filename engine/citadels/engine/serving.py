"""What a server needs of the engine besides its public names and those of `text`.

These may change in any release.
"""

from citadels.engine.history.audit import check_chance, scores_hold
from citadels.engine.knowledge.redaction import insiders
from citadels.engine.knowledge.views import secrets

__all__ = ["check_chance", "insiders", "scores_hold", "secrets"]
