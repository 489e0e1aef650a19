"""Chromium, spoken to in the DevTools protocol over a pair of pipes."""
import fcntl
import json
import os
import select
import sys

from page.browser import PATIENCE, Browser, find

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--host-resolver-rules=MAP * ~NOTFOUND",
         "--remote-debugging-pipe"]
# Chromium reads descriptor 3 and writes 4.
LAUNCH = "import os, sys; os.dup2(int(sys.argv[1]), 3); os.dup2(int(sys.argv[2]), 4); " \
         "os.execv(sys.argv[3], sys.argv[3:])"
# Of the keys that the browser itself must act on.
CODES = {"Tab": 9, "Enter": 13, "Escape": 27}
MOUSE = {"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}


def moved_up(descriptor):
    """The same file, under a number that is neither 3 nor 4."""
    higher = fcntl.fcntl(descriptor, fcntl.F_DUPFD, 10)
    os.close(descriptor)
    return higher


class Chromium(Browser):
    program = find(os.environ.get("CHROMIUM"), "chromium-headless-shell", "chromium",
                   "chromium-browser", "google-chrome")

    def __init__(self):
        super().__init__()
        (its_in, self.out), (self.into, its_out) = os.pipe(), os.pipe()
        ends = [moved_up(its_in), moved_up(its_out)]
        self.start(
            [sys.executable, "-c", LAUNCH, *map(str, ends), self.program, *FLAGS,
             f"--user-data-dir={self.folder}", *(["--no-sandbox"] if os.geteuid() == 0 else []),
             "about:blank"],
            pass_fds=ends)
        for end in ends:
            os.close(end)
        self.unread, self.tab = b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def quit(self):
        self.tab = {}
        self.send({"id": 0, "method": "Browser.close"})

    def send(self, message):
        os.write(self.out, json.dumps({**message, **self.tab}).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.into], [], [], PATIENCE)[0]
            more = os.read(self.into, 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium ended, or does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        return text

    def load(self, url=None):
        """With no URL, it reloads."""
        loaded = len(self.reported("Page.loadEventFired"))
        if url:
            self.call("Page.navigate", url=url)
        else:
            self.call("Page.reload")
        while len(self.reported("Page.loadEventFired")) == loaded:
            self.next_message()

    def evaluate(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, awaitPromise=True)
        if "exceptionDetails" in result:
            raise RuntimeError(result["exceptionDetails"])
        return result["result"]["value"]

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def key(self, key, shift):
        event = {"key": key, "modifiers": 8 * shift, "windowsVirtualKeyCode": CODES.get(key, 0)}
        text = key if len(key) == 1 else "\r" if key == "Enter" else ""
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def mouse(self, *steps):
        held = False
        for kind, x, y in steps:
            held = held if kind == "move" else kind == "down"
            self.call("Input.dispatchMouseEvent", x=x, y=y, clickCount=1, buttons=int(held),
                      button="left" if held or kind == "up" else "none",
                      type=MOUSE[kind])

    def cpu_times(self):
        """Seconds, by the id of each of its processes."""
        tab, self.tab = self.tab, {}
        processes = self.call("SystemInfo.getProcessInfo")["processInfo"]
        self.tab = tab
        return {each["id"]: each["cpuTime"] for each in processes}

    def capture(self):
        return self.call("Page.captureScreenshot")["data"]

    def errors(self):
        return self.reported("Runtime.exceptionThrown")

    def requests(self):
        return [each["request"]["url"] for each in self.reported("Network.requestWillBeSent")]
