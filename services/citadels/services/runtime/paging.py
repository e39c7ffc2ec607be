"""The size of a page of any list."""

from citadels.tables.refusal import Refusal

_USUAL_SIZE = 20


def page_size(asked: int, largest: int) -> int:
    """The size to use for a request's `page_size`, in which 0 is the usual one."""
    if asked < 0:
        raise Refusal("BAD_REQUEST", "negative_page_size")
    return min(asked or _USUAL_SIZE, largest)
