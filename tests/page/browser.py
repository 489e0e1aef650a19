"""Headless Chromium, spoken to in the DevTools protocol over a pair of pipes."""
import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import sys
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe"]
PATIENCE = 120  # seconds
# Chromium reads descriptor 3 and writes 4.
LAUNCH = "import os, sys; os.dup2(int(sys.argv[1]), 3); os.dup2(int(sys.argv[2]), 4); " \
         "os.execv(sys.argv[3], sys.argv[3:])"


def find_chromium():
    for name in os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome":
        if name and shutil.which(name):
            return shutil.which(name)
    raise SystemExit("no Chromium on PATH: install the package chromium, or set CHROMIUM")


def moved_up(descriptor):
    """The same file, under a number that is neither 3 nor 4."""
    higher = fcntl.fcntl(descriptor, fcntl.F_DUPFD, 10)
    os.close(descriptor)
    return higher


class Browser:
    """One tab. `events` holds what the browser has reported since the last page was opened."""

    def __init__(self, width=1280, height=800):
        program = find_chromium()
        self.folder = tempfile.mkdtemp(prefix="proftree-browser-")
        (its_in, self.out), (self.into, its_out) = os.pipe(), os.pipe()
        ends = [moved_up(its_in), moved_up(its_out)]
        self.process = subprocess.Popen(
            [sys.executable, "-c", LAUNCH, *map(str, ends), program, *FLAGS,
             f"--user-data-dir={self.folder}", *(["--no-sandbox"] if os.geteuid() == 0 else []),
             "about:blank"],
            pass_fds=ends, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for end in ends:
            os.close(end)
        self.unread, self.events, self.serial, self.tab = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def close(self):
        self.tab = {}
        self.send("Browser.close", {})
        self.process.wait(PATIENCE)
        os.close(self.out)
        os.close(self.into)
        shutil.rmtree(self.folder, ignore_errors=True)

    def send(self, method, params):
        self.serial += 1
        message = {"id": self.serial, "method": method, "params": params, **self.tab}
        os.write(self.out, json.dumps(message).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.into], [], [], PATIENCE)[0]
            more = os.read(self.into, 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium ended, or does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.send(method, params)
        while (message := self.receive()).get("id") != self.serial:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, scheme="light"):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.reported("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        """Evaluates it once the page has drawn what earlier input asked for."""
        later = f"new Promise(requestAnimationFrame).then(() => {expression})"
        result = self.call("Runtime.evaluate", expression=later, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in result:
            raise RuntimeError(result["exceptionDetails"])
        return result["result"].get("value")

    def press(self, *keys):
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def point(self, x, y):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def click(self, x, y):
        self.point(x, y)
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self, path):
        self.value("0")
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
