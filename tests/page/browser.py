"""What the drivers of both browsers share."""
import atexit
import base64
import json
import shutil
import subprocess
import tempfile
import time

PATIENCE = 120  # seconds


def find(*names):
    return next(filter(None, (name and shutil.which(name) for name in names)), None)


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise RuntimeError(f"waited in vain for {what}")
        time.sleep(0.01)
    return result


class Browser:
    """One headless tab. `events` holds what it has reported since `forget` was last called.

    A driver adds send, receive and quit for its protocol, and load, evaluate, resize, key, mouse,
    capture, errors and requests.
    """

    def __init__(self):
        self.folder = tempfile.mkdtemp(prefix="proftree-browser-")
        self.events, self.serial = [], 0

    def start(self, command, **how):
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL,
                                        stderr=subprocess.DEVNULL, **how)
        atexit.register(self.process.kill)  # in case `close` is never reached

    def close(self):
        self.quit()
        self.process.wait(PATIENCE)
        shutil.rmtree(self.folder, ignore_errors=True)

    def next_message(self):
        message = json.loads(self.receive())
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.serial += 1
        self.send({"id": self.serial, "method": method, "params": params})
        while (message := self.next_message()).get("id") != self.serial:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message}")
        return message["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def forget(self):
        self.events.clear()

    def open(self, url):
        """Loads it afresh, even if only its fragment differs from the last one's."""
        if "#" in url:
            self.load("about:blank")
        self.load(url)

    def value(self, expression):
        text = self.evaluate(f"(async () => JSON.stringify([await ({expression})]))()")
        return json.loads(text)[0]

    def settle(self):
        """Waits until the page has answered a scroll or a new size."""
        self.value("new Promise(requestAnimationFrame).then(() => new Promise(setTimeout))")

    def press(self, *keys, shift=False):
        for key in keys:
            self.key(key, shift)

    def point(self, x, y):
        self.mouse(("move", x, y))

    def drag(self, start, end):
        self.mouse(("move", *start), ("down", *start), ("move", *end), ("up", *end))

    def click(self, x, y):
        self.mouse(("move", x, y), ("down", x, y), ("up", x, y))

    def screenshot(self, path):
        self.settle()
        path.write_bytes(base64.b64decode(self.capture()))
