"""The game as a PettingZoo environment, for any set-up. See docs/research.md."""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ModuleNotFoundError(
        'citadels.rl needs PettingZoo: install Citadels with its extra "rl".', name="pettingzoo"
    )

from citadels.rl._actions import ACTIONS
from citadels.rl._environment import Environment, env
from citadels.rl._observations import OBSERVATION

__all__ = ["ACTIONS", "OBSERVATION", "Environment", "env"]
