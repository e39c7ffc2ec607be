"""A command in a pseudo-terminal, as a person would run it."""

import contextlib
import fcntl
import os
import pty
import re
import shlex
import signal
import subprocess
import termios

from tests.servers import CITADELS


class Terminal:
    def __init__(self, process, descriptor):
        self.process = process
        self.shown = b""
        self._descriptor = descriptor
        self._passed = 0

    def expect(self, pattern):
        """Reads on until the pattern has been shown, in whatever colours."""
        while True:
            text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", self.shown.decode(errors="ignore"))
            if found := re.compile(pattern).search(text, self._passed):
                self._passed = found.end()
                return found
            try:
                more = os.read(self._descriptor, 65536)
            except OSError:
                more = b""
            assert more, f"The command ended without showing {pattern!r}:\n{text}"
            self.shown += more

    def press(self, keys):
        os.write(self._descriptor, keys.encode())

    def type(self, line):
        self.press(line + "\n")


def _take_terminal():
    """As under a shell. Otherwise a Ctrl-C that comes between two prompts would reach nobody."""
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def terminal(line):
    ours, theirs = pty.openpty()
    settings = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    command = [*CITADELS, *shlex.split(line)]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, **streams, env=settings, preexec_fn=_take_terminal) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)
