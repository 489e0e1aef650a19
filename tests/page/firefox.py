"""Firefox, spoken to in WebDriver BiDi over a WebSocket that it opens on the loopback address."""
import json
import os
import socket
import struct
from pathlib import Path

from page.browser import PATIENCE, Browser, find, wait_for

PREFERENCES = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False}
KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008",
        "Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010",
        "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014",
        "ArrowDown": "\ue015"}


class WebSocket:
    """As much of RFC 6455 as a client needs for texts."""

    def __init__(self, host, port, path):
        self.socket = socket.create_connection((host, port), PATIENCE)
        self.reader = self.socket.makefile("rb")
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode())
        while self.reader.readline().strip():
            pass

    def send(self, text):
        size, mask = len(text), os.urandom(4)
        head = (struct.pack("!B", 0x80 | size) if size < 126 else
                struct.pack("!BH", 0xFE, size) if size < 1 << 16 else
                struct.pack("!BQ", 0xFF, size))
        masked = bytes(byte ^ mask[i % 4] for i, byte in enumerate(text))
        self.socket.sendall(b"\x81" + head + mask + masked)

    def receive(self):
        text, first = b"", 0
        while not first & 0x80:
            first, size = struct.unpack("BB", self.reader.read(2))
            if size >= 126:
                size = int.from_bytes(self.reader.read(2 if size == 126 else 8), "big")
            text += self.reader.read(size)
        return text

    def close(self):
        self.reader.close()
        self.socket.close()


def read_address(file):
    try:
        return json.loads(file.read_text())
    except (OSError, ValueError):
        return None


class Firefox(Browser):
    program = find(os.environ.get("FIREFOX"), "firefox-esr", "firefox")

    def __init__(self):
        super().__init__()
        profile = Path(self.folder)
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(key)}, {json.dumps(value)});\n"
            for key, value in PREFERENCES.items()))
        self.start(
            [self.program, "--headless", "--no-remote", "--profile", profile,
             "--remote-debugging-port=0", "about:blank"],
            env={**os.environ, "HOME": self.folder})
        address = wait_for(lambda: read_address(profile / "WebDriverBiDiServer.json"), "Firefox")
        self.socket = WebSocket(address["ws_host"], address["ws_port"], "/session")
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"],
                  contexts=[self.tab])

    def quit(self):
        self.call("browser.close")
        self.socket.close()

    def send(self, message):
        self.socket.send(json.dumps(message).encode())

    def receive(self):
        return self.socket.receive()

    def load(self, url=None):
        """With no URL, it reloads."""
        self.call("browsingContext." + ("navigate" if url else "reload"), context=self.tab,
                  wait="complete", **({"url": url} if url else {}))

    def evaluate(self, expression):
        result = self.call("script.evaluate", expression=expression, awaitPromise=True,
                           target={"context": self.tab})
        if "exceptionDetails" in result:
            raise RuntimeError(result["exceptionDetails"])
        return result["result"]["value"]

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.tab,
                  viewport={"width": width, "height": height})

    def perform(self, kind, actions):
        self.call("input.performActions", context=self.tab,
                  actions=[{"type": kind, "id": kind, "actions": actions}])

    def key(self, key, shift):
        values = [KEYS["Shift"]] * shift + [KEYS.get(key, key)]
        self.perform("key", [{"type": kind, "value": value}
                             for kind in ("keyDown", "keyUp") for value in values])

    def mouse(self, *steps):
        self.perform("pointer", [
            {"type": "pointerMove", "x": round(x), "y": round(y)} if kind == "move" else
            {"type": "pointer" + kind.title(), "button": 0} for kind, x, y in steps])

    def capture(self):
        return self.call("browsingContext.captureScreenshot", context=self.tab)["data"]

    def errors(self):
        return [entry for entry in self.reported("log.entryAdded") if entry["level"] == "error"]

    def requests(self):
        """Without those that Firefox makes for its own fonts."""
        urls = [each["request"]["url"] for each in self.reported("network.beforeRequestSent")]
        return [url for url in urls if not url.startswith("data:font/")]
