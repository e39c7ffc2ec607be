"""The one way in which a call fails."""

import grpc


class CitadelsError(Exception):
    """A call that the server refused, or that did not get through.

    Attributes:
        code: The gRPC status code.
        reason: An `ErrorReason` without its prefix, such as "GAME_FULL", or "UNREACHABLE" if the
            server did not answer. Empty if the refusal came from gRPC itself or a proxy.
        message: A sentence for a person. `str(error)` is the same.
    """

    def __init__(self, code: grpc.StatusCode, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code = code
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message
