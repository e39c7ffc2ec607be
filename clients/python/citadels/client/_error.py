"""The one way in which a call fails."""

from collections.abc import Mapping

import grpc


class CitadelsError(Exception):
    """A call that the server refused, or that did not get through.

    Attributes:
        code: The gRPC status code.
        reason: An `ErrorReason` without its prefix, such as "GAME_FULL", or "UNREACHABLE" if the
            server did not answer. Empty if the refusal came from gRPC itself or a proxy.
        message: A sentence for a person. `str(error)` is the same. The server words it in the
            client's `language`.
        key: The server's name for that sentence, such as "name_too_long". Empty if it sent none.
        arguments: The sentence's particulars, such as {"limit": "32"}.
        retry_after: In how many seconds the server asks to be tried again, or None.
    """

    def __init__(
        self,
        code: grpc.StatusCode,
        reason: str,
        message: str,
        metadata: Mapping[str, str] = {},
        retry_after: float | None = None,
    ) -> None:
        super().__init__(code, reason, message)
        self.code = code
        self.reason = reason
        self.message = message
        self.retry_after = retry_after
        self.arguments = dict(metadata)
        self.key = self.arguments.pop("key", "")

    def __str__(self) -> str:
        return self.message
