"""Drives a stock Firefox through WebDriver BiDi, since Playwright needs a build of its own."""

import contextlib
import itertools
import json
import re
import subprocess
import time

from websockets.sync.client import connect

PATIENCE = 60
# Resolves with the first match that can be pressed, once it is in view and has stopped moving.
FIND = """async (selector, text) => {
    const frame = () => new Promise(requestAnimationFrame);
    for (;; await frame()) {
        const found = [...document.querySelectorAll(selector)].find((each) =>
            (each.ariaLabel ?? each.textContent).includes(text) && !each.disabled
            && !each.ariaDisabled && each.checkVisibility());
        if (!found) continue;
        found.scrollIntoView({block: "nearest", inline: "nearest"});
        const place = () => JSON.stringify(found.getBoundingClientRect());
        const before = place();
        await frame();
        await frame();
        if (found.isConnected && !found.ariaDisabled && place() === before) return found;
    }
}"""


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count(1)
        self.script_errors = []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number, deadline = next(self._ids), time.monotonic() + PATIENCE
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while True:
            message = json.loads(self._socket.recv(deadline - time.monotonic()))
            if message.get("id") == number:
                assert message["type"] == "success", message
                return message["result"]
            if message.get("params", {}).get("type") == "javascript":
                self.script_errors.append(message["params"]["text"])

    def _call(self, function, *texts):
        outcome = self._send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=[{"type": "string", "value": text} for text in texts],
            target={"context": self._context},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def _perform(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, function):
        """The number, text or truth value that a function returns."""
        return self._call(function).get("value")

    def find(self, selector, text=""):
        return {"sharedId": self._call(FIND, selector, text)["sharedId"]}

    def click(self, selector, text=""):
        origin = {"type": "element", "element": self.find(selector, text)}
        self._perform(
            "pointer",
            {"type": "pointerMove", "x": 0, "y": 0, "origin": origin},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        )

    def type(self, text):
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self._perform("key", *keys)


@contextlib.contextmanager
def firefox_tab(program, profile):
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (found := re.search(r"listening on (ws://\S+)\n", said)):
                line = process.stderr.readline()
                assert line, f"Firefox did not start: {said}"
                said += line
            with connect(f"{found[1]}/session", proxy=None, open_timeout=PATIENCE) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
