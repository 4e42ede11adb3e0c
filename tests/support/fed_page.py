"""The real table's page, fed with scenes of a test's own choosing."""

import json

from pydantic_core import to_json

from support.browsers import DESKTOP, open_page
from support.rooms import until

CLOCK = {"seconds": 6000, "left": 4500}
OWN_SOCKET = """window.WebSocket = class {
  constructor() {
    window.feed = (data) => this.onmessage({ data });
    setInterval(feed, 1000, "{}");
    window.sent = [];
  }
  static OPEN = 1;
  readyState = 1;
  send(data) { sent.push(JSON.parse(data)); }
}"""
FEED = """async (frame) => {
  feed(frame);
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


def real_state(browser, url):
    """What the gateway sends a player who has just sat down."""
    page = open_page(browser, f"{url}/table?rules=cash&new", name="Bea")
    state = json.loads([frame for frame in page.frames_seen if '"scene"' in frame][-1])
    page.context.close()
    return state


def state_with(state, sight, clock, turn):
    """A frame like `state`, but for its scene and question."""
    scene, question = sight.scene, sight.question
    ask = question and {"kind": "question", "round": scene.round, "turn": turn, **vars(question)}
    changes = {"scene": scene, "ask": ask, "clock": clock, "needs_company": False}
    return to_json(state | changes).decode()


class FedPage:
    """Its socket leads to the test, which sends `state` with another scene and question in it."""

    def __init__(self, browser, url, state, size=DESKTOP):
        page = open_page(browser, f"{url}/static/icon.svg", size)  # any of the site's reaches its storage
        self.page, self._state, self._sent = page, state, 0
        self._url = f"{url}/table/{state['table']}"
        page.add_init_script(OWN_SOCKET)
        page.evaluate("name => localStorage.setItem('name', name)", state["name"])
        self.load()

    def load(self):
        self.page.goto(self._url)
        until(lambda: self.page.evaluate("'feed' in window"))

    def show(self, sight, clock=None, **changes):
        self.page.evaluate(FEED, self._frame(sight, clock, changes))

    def send(self, sight, **changes):
        """Without waiting for it to be painted, which never happens while the page's time stands still."""
        self.page.evaluate("frame => feed(frame)", self._frame(sight, None, changes))

    def _frame(self, sight, clock, changes):
        self._sent += 1
        return state_with(self._state | changes, sight, clock, self._sent)
