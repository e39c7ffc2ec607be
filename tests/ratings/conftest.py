from tests.services.conftest import ann, anyone, ben, eve, node  # noqa: F401
