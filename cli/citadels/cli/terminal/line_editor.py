"""A line that can be edited, recalled and completed, and that survives output above it."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, ExitStack, redirect_stderr

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.patch_stdout import StdoutProxy
from prompt_toolkit.shortcuts import CompleteStyle

Completions = Callable[[list[str], str], Iterable[str]]
"""Given the words before the cursor and the start of another, what that word can be."""


class _WordCompleter(Completer):
    def __init__(self, completions: Completions) -> None:
        self._completions = completions

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        before, _, start = document.text_before_cursor.rpartition(" ")
        for word in self._completions(before.lower().split(), start):
            yield Completion(f"{word} ", -len(start))


class LineEditor:
    def __init__(self, completions: Completions) -> None:
        keys = KeyBindings()
        # The keyboard is raw while a line is edited, so the terminal sends no signal itself.
        keys.add("c-c")(lambda _: signal.raise_signal(signal.SIGINT))
        output = create_output()
        if isinstance(output, Vt100_Output):
            output.enable_cpr = False  # otherwise each update would wait for the terminal's answer
        self._session: PromptSession[str] = PromptSession(
            completer=_WordCompleter(completions),
            complete_style=CompleteStyle.READLINE_LIKE,
            enable_suspend=True,
            erase_when_done=True,
            key_bindings=keys,
            output=output,
        )

    async def read(self, prompt: str) -> str | None:
        """A line, or None at the end of input. Cancelling leaves no trace on the screen."""
        with ExitStack() as stack:
            if sys.stderr.isatty():  # so that news of an outage goes above the line too
                stack.enter_context(redirect_stderr(stack.enter_context(StdoutProxy(0))))
            try:
                line = await self._session.prompt_async(
                    prompt, handle_sigint=False, set_exception_handler=False
                )
            except EOFError:
                return None
        # Bytes that are not UTF-8 arrive as surrogates, which no request can carry.
        return line.encode(errors="replace").decode().strip()

    def hidden(self) -> AbstractAsyncContextManager[None]:
        return in_terminal()
