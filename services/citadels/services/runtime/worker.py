"""One process of a `ProcessPool`. It calls the functions that come in, and sends back the results.

Both ways, a message is a pickle behind its length.
"""

import os
import pickle
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from citadels.services.runtime.traces import trace_of

LENGTH = struct.Struct(">I")


def pack(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def _read_jobs(jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes however the node ends, and that ends the worker, even within a job."""
    pipe = sys.stdin.buffer
    while len(head := pipe.read(LENGTH.size)) == LENGTH.size:
        jobs.put(pipe.read(*LENGTH.unpack(head)))
    os._exit(0)


def _lower_priority(niceness: int) -> None:
    """Where Linux groups processes by session, niceness counts only within a group.

    Each of PostgreSQL's processes is a session, so this process's own session is made nice too.
    """
    reached = os.nice(niceness)
    with suppress(OSError):  # there are no such groups
        for _ in range(50):
            try:
                Path("/proc/self/autogroup").write_text(str(reached))
                return
            except BlockingIOError:  # Linux takes ten such changes a second
                time.sleep(0.1)


def _serve(niceness: int) -> None:
    _lower_priority(niceness)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_read_jobs, args=[jobs], daemon=True).start()
    while True:
        try:
            answer = pack((pickle.loads(jobs.get())(), None))
        except Exception as error:
            answer = pack((None, trace_of(error)))
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
