"""On a terminal, proftree with no argument opens ./perf.data."""
from support import FIXTURES
from screen.tmux import ScreenCase


class NoArgument(ScreenCase):
    def test_perf_data_is_opened(self):
        self.file("perf.data", (FIXTURES / "perf-data/kiln-dwarf.data").read_bytes())
        self.assertIn("workshop", self.browse("--symfs", FIXTURES / "perf-data/symfs"))
        self.quits_cleanly()

    def test_without_it_the_usage_stays(self):
        self.assertIn("name a file", self.browse(ready="exit status 2"))
