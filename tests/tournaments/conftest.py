from tests.cli.conftest import citadels, home
from tests.services.conftest import ann, anyone, ben, eve, node

__all__ = ["ann", "anyone", "ben", "citadels", "eve", "home", "node"]
