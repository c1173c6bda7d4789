"""Drives a stock Firefox over WebDriver BiDi. Playwright supports only its own patched build."""

import json
import os
import re
import subprocess
import time
from contextlib import closing, contextmanager

from websocket import create_connection

PATIENCE = 180  # seconds


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        """The value of some JavaScript, in which `$` finds the first element of a selector."""
        script = f"($ => {expression})(selector => document.querySelector(selector))"
        options = {
            "target": {"context": self.context},
            "awaitPromise": True,
            "userActivation": True,
        }
        outcome = self.send("script.evaluate", expression=script, **options)
        assert outcome["type"] == "success", outcome
        return outcome["result"].get("value")

    def choose_file(self, selector, path):
        locator = {"type": "css", "value": selector}
        found = self.send("browsingContext.locateNodes", context=self.context, locator=locator)
        element = {"sharedId": found["nodes"][0]["sharedId"]}
        self.send("input.setFiles", context=self.context, element=element, files=[str(path)])

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", context=self.context, actions=[keyboard])


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


@contextmanager
def launch(program, folder):
    """Firefox with a new profile in `folder`, where its downloads land too."""
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    prefs["security.fileuri.strict_origin_policy"] = True  # as readers have it; automation lifts it
    (folder / "user.js").write_text(
        "".join(f"user_pref({json.dumps(name)}, {json.dumps(v)});\n" for name, v in prefs.items())
    )
    command = [program, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    log, home = folder / "log.txt", {**os.environ, "HOME": str(folder)}
    with (
        log.open("w") as out,
        subprocess.Popen(command, stdout=out, stderr=out, env=home) as process,
    ):
        try:
            address = eventually(lambda: re.search(r"listening on (ws://\S+)\n", log.read_text()))[
                1
            ]
            socket = create_connection(f"{address}/session", PATIENCE, suppress_origin=True)
            with closing(socket):
                yield Firefox(socket)
        finally:
            process.terminate()
