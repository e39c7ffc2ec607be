from tests.cli.conftest import citadels, home

__all__ = ["citadels", "home"]
