"""Hashing passwords with argon2id, away from the event loop."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from citadels.tables.refusal import Refusal

_SHORTEST, _LONGEST = 8, 256

# A hash names its own costs, so these can be raised without a migration.
_ARGON2ID = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# So passwords take at most one core and 19 MiB. Callers take turns for it in `PASSWORDS`.
_THREAD = ThreadPoolExecutor(1, thread_name_prefix="passwords")


def check_new_password(password: str, username: str) -> None:
    if not _SHORTEST <= len(password) <= _LONGEST:
        raise Refusal("BAD_PASSWORD", "password_length", least=_SHORTEST, limit=_LONGEST)
    if password.casefold() == username.casefold():
        raise Refusal("BAD_PASSWORD", "password_is_username")


async def hash_password(password: str) -> str:
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_THREAD, _hash, password)


async def matches(password: str, stored: str) -> bool:
    """Whether it is the password. With no stored hash it is not, and finding out takes as long."""
    return await asyncio.get_running_loop().run_in_executor(_THREAD, _matches, password, stored)


def _hash(password: str) -> str:
    return _ARGON2ID.hash(_normal(password))


def _matches(password: str, stored: str) -> bool:
    if not stored:
        _hash(password)
        return False
    try:
        return _ARGON2ID.verify(stored, _normal(password))
    except VerifyMismatchError:
        return False


def _normal(password: str) -> str:
    """The same text from any keyboard. What is far too long is cut, as normalising it is slow."""
    return unicodedata.normalize("NFKC", password[: 4 * _LONGEST])
