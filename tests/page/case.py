"""What the tests of the page share. They read it as a person would: from what it shows."""
import os
import unittest
from urllib.parse import parse_qsl, urlencode

from page.browser import wait_for
from page.chromium import Chromium
from page.firefox import Firefox
from support import Case

NAMED = os.environ.get("PAGE_BROWSER")
DRIVER = {"chromium": Chromium, "firefox": Firefox}[NAMED or "chromium"]
WIDE, PHONE = (1400, 800), (390, 844)
ROW, TOP = 20, 4  # of the flame graph, in pixels
STACKS = "main;parse;read 40\nmain;parse;scan 20\nmain;draw;read 30\nmain 10\n"

# Only the rows in view exist, so it scrolls through them. Each is {title of a column: text}.
READ_TABLE = """(panel => {
  const titles = [...panel.querySelectorAll('[role=columnheader]')].map(cell => cell.textContent);
  const rows = [], start = panel.scrollTop;
  const scroll = top => {
    panel.scrollTop = top;
    panel.dispatchEvent(new Event('scroll'));
  };
  for (let top = 0; top < panel.scrollHeight; top += panel.clientHeight - 100) {
    scroll(top);
    for (const row of panel.querySelectorAll('.row:not(.head)')) {
      const [first] = row.children, parts = [...first.querySelectorAll(':not(.twist)')];
      rows[row.ariaRowIndex - 2] = {
        ...Object.fromEntries(titles.map((title, i) => [title, row.children[i].textContent])),
        name: first.title, first: parts[0].textContent, level: Number(row.ariaLevel),
        rest: parts.slice(1).map(part => part.textContent).join('').trim(),
        selected: row.ariaSelected === 'true'};
    }
  }
  scroll(start);
  return rows;
})"""


@unittest.skipUnless(NAMED or DRIVER.program, "Chromium is not installed")
class PageCase(Case):
    @classmethod
    def setUpClass(cls):
        if not DRIVER.program:
            raise RuntimeError(f"{NAMED} is not installed")
        cls.browser = DRIVER()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.browser.forget()
        self.browser.resize(*WIDE)
        self.pages = []

    def tearDown(self):
        self.assertEqual(self.browser.errors(), [])
        self.assertLessEqual({url.split("#")[0] for url in self.browser.requests()},
                             {"about:blank", *(page.as_uri() for page in self.pages)})

    def export(self, *args, to="html", **fragment):
        """Exports, and opens the result."""
        self.pages.append(self.scratch / f"page{len(self.pages)}.{to}")
        done = self.proftree("export", *args, "-o", self.pages[-1])
        self.fragment()  # or the last page could change its URL while this one loads
        self.browser.load(self.url(**fragment))
        return done

    def open(self, content, *args, **how):
        return self.export(self.file("app.txt", content), *args, **how)

    def url(self, **fragment):
        return self.pages[-1].as_uri() + ("#" + urlencode(fragment) if fragment else "")

    def navigate(self, script):
        """Runs what changes the fragment, and waits for the page to follow."""
        self.browser.value("new Promise(done => {addEventListener('hashchange', () => done(), "
                           f"{{once: true}}); {script}}})")

    def visit(self, **fragment):
        """As by pasting a link over the page's own."""
        if fragment != self.fragment():
            self.navigate(f"location.hash = '{urlencode(fragment)}'")

    def back(self):
        self.fragment()
        self.navigate("history.back()")

    def fragment(self):
        """Once the page has written it."""
        pending = "typeof pendingWrite === 'number' && pendingWrite"
        wait_for(lambda: not self.browser.value(pending), "the URL")
        return dict(parse_qsl(self.browser.value("location.hash.slice(1)")))

    def of(self, selector, expression):
        return self.browser.value(f"document.querySelector({selector!r}).{expression}")

    def of_all(self, selector, expression="textContent"):
        return self.browser.value(
            f"[...document.querySelectorAll({selector!r})].map(each => each.{expression})")

    def shown(self, selector):
        """Its text, on one line; "" if it is hidden."""
        text = self.of(selector, "closest('[hidden], dialog:not([open])') ? '' : "
                                 f"document.querySelector({selector!r}).innerText")
        return " ".join(text.split())

    def rows(self, panel):
        return self.browser.value(f"{READ_TABLE}(document.getElementById('{panel}'))")

    def names(self, panel):
        return [row["first"] for row in self.rows(panel)]

    def selected(self, panel):
        return [row["first"] for row in self.rows(panel) if row["selected"]]

    def tab(self):
        return self.shown("[role=tab][aria-selected=true]")

    def tabs(self):
        return self.of_all("[role=tab]:not([hidden])")

    def place(self, selector):
        return self.of(selector, "getBoundingClientRect().toJSON()")

    def click(self, selector):
        self.of(selector, "scrollIntoView({block: 'nearest'})")
        box = self.of(selector, "getClientRects()[0].toJSON()")
        self.browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def search(self, text):
        self.browser.press("/", *text)
        return self.shown("#found")

    def spot(self, across, depth):
        """A point of the flame graph."""
        box = self.place("canvas")
        return box["x"] + across * box["width"], box["y"] + TOP + ROW * (depth + 0.5)

    def name_at(self, across, depth):
        self.browser.point(*self.spot(across, depth))
        return self.shown("#name b")

    def colour_at(self, across, depth):
        x, y = across * self.of("canvas", "width"), TOP + ROW * depth + 3
        pixel = self.of("canvas", f"getContext('2d').getImageData({x}, {y}, 1, 1).data")
        return list(pixel.values())
