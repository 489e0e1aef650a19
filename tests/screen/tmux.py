"""Runs the real browser in a tmux server of the test's own."""
import re
import shlex
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from support import ENVIRONMENT, PROGRAM, Case

PATIENCE = 30  # seconds; only a failing test waits this long
REVERSE = re.compile(r"^(?:\033\[[\d;]*m)*?\033\[(?:\d+;)*7(?:;\d+)*m", re.M)


def is_busy(pid):
    """Whether a process, or one below it, has work to do, as far as /proc tells."""
    with suppress(OSError):
        task = Path(f"/proc/{pid}/task/{pid}")
        return ((task / "stat").read_text().rpartition(") ")[2][0] not in "STZ"
                or any(map(is_busy, (task / "children").read_text().split())))
    return False


class ScreenCase(Case):
    def tmux(self, *arguments):
        return subprocess.run(["tmux", "-u", "-S", self.scratch / "socket", "-f", "/dev/null",
                               *map(str, arguments)], env=ENVIRONMENT, capture_output=True,
                              check=True, stdin=subprocess.DEVNULL).stdout.decode()

    def shell(self, command, size=(80, 24)):
        self.server = int(self.tmux("new-session", "-d", "-P", "-F", "#{pid}", "-x", size[0],
                                    "-y", size[1], "-c", self.scratch,
                                    "bash", "--norc", "-c", command))
        self.addCleanup(self.tmux, "kill-server")

    def browse(self, *arguments, size=(80, 24), before="", ready="q quit"):
        command = shlex.join([PROGRAM, *map(str, arguments)])
        self.shell(f'{before} {command}; echo "exit status $?"; exec cat', size)
        return self.sees(ready)

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def wait(self, look, pattern):
        """Returns a screen that is at rest: not half drawn, and not between two keys."""
        deadline = time.monotonic() + PATIENCE
        while (not re.search(pattern, text := look(), re.M) or is_busy(self.server)
               or text != look()):
            if time.monotonic() > deadline:
                self.fail(f"{pattern!r} is not in {text!r}, on this screen:\n{self.screen()}")
            time.sleep(0.01)
        return text

    def sees(self, pattern):
        return self.wait(self.screen, pattern)

    def cursor_row(self):
        """The row that is in reverse video, below the tabs."""
        for line in self.screen("-e").splitlines()[2:]:
            if REVERSE.search(line):
                return re.sub(r"\033\[[\d;]*m", "", line).rstrip()
        return ""

    def cursor_is_on(self, pattern):
        return self.wait(self.cursor_row, pattern)

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)

    def command(self):
        """Presses y, and returns the arguments that a shell makes of the lines on the screen."""
        self.press("y")
        text = re.search(r"(?ms)^proftree (.*?)\n\n", self.sees("from the shell"))[1]
        return subprocess.run(["sh", "-c", f"printf '%s\\n' {text}"], capture_output=True,
                              check=True).stdout.decode().splitlines()

    def escape(self, then_sees):
        """Waits before the next key, which would otherwise read as part of a sequence."""
        self.press("Escape")
        return self.sees(then_sees)

    def mouse(self, button, x, y, release_at=None):
        """Sends a press and its release, spelled as the browser has asked tmux to spell them."""
        places = x, x if release_at is None else release_at
        if self.tmux("display-message", "-p", "#{mouse_sgr_flag}") == "1\n":
            events = [f"\033[<{button};{at + 1};{y + 1}{end}" for at, end in zip(places, "Mm")]
        else:
            events = [f"\033[M{code + 32:c}{at + 33:c}{y + 33:c}"
                      for at, code in zip(places, (button, 3))]
        self.tmux("send-keys", "-l", "".join(events if button == 0 else events[:1]))

    def quits_cleanly(self):
        """A sanitizer's finding, leaks included, shows in the exit status."""
        self.press("q")
        self.sees("exit status 0")
