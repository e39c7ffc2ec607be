"""The one way to say no."""


class Refusal(Exception):
    """A request that changes nothing, with a stable reason and a sentence that names the cause.

    The reasons are those of the API's `ErrorReason`.
    """

    def __init__(self, reason: str, sentence: str) -> None:
        super().__init__(sentence)
        self.reason = reason
