"""Debian's WebKitGTK, the engine of Safari, on a virtual screen. It is driven by W3C WebDriver."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from support.needs import program
from support.ports import reserved_port
from support.rooms import running, until

ENTER = "\ue007"
_PLAIN_DESKTOP = {
    "GIO_USE_PROXY_RESOLVER": "dummy",
    "GSETTINGS_BACKEND": "memory",
    "NO_AT_BRIDGE": "1",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
}
# As it comes, the toolbar keeps the window wider than a phone.
_NARROW_TOOLBAR = "* { min-width: 0; margin: 0; padding: 0; border-width: 0; }"
_NOTE_FAULTS = """() => {
  window.faults = [];
  for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(kind, (event) => faults.push(`${event.message ?? event.reason ?? event.blockedURI}`));
}"""
_READ = "(selector, name) => [...document.querySelectorAll(selector)].map((node) => node.getAttribute(name))"
_FIND = """(selector, words) => [...document.querySelectorAll(selector)]
  .find((node) => node.getClientRects().length && new RegExp(words).test(node.innerText))"""


def _call(method, url, body=None):
    request = Request(url, None if body is None else json.dumps(body).encode(), method=method)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=90) as reply:
            return json.load(reply)["value"]
    except HTTPError as error:
        raise AssertionError(f"{method} {url}: {error.read().decode()}") from None


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def webkit(folder):
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0/gtk.css").write_text(_NARROW_TOOLBAR)
    driver, port = program("WebKitWebDriver"), reserved_port()
    screen = [program("Xvfb"), "-displayfd", 1, "-screen", 0, "1600x1100x24", "-nolisten", "tcp"]
    with running(screen, stdout=subprocess.PIPE) as xvfb:
        display = f":{xvfb.stdout.readline().strip()}"
        env = os.environ | _PLAIN_DESKTOP | {"DISPLAY": display, "XDG_CONFIG_HOME": str(folder)}
        with running([driver, f"--port={port}"], env=env):
            until(lambda: _listens(port))
            sessions = f"http://127.0.0.1:{port}/session"
            session = f"{sessions}/{_call('POST', sessions, {'capabilities': {}})['sessionId']}"
            try:
                yield Window(session)
            finally:
                _call("DELETE", session)


class Window:
    """Its presses are real ones, by mouse and keyboard. Leaving a page fails if that has thrown an error."""

    def __init__(self, session):
        self._session = session

    def _post(self, path, **body):
        return _call("POST", f"{self._session}/{path}", body)

    def evaluate(self, function, *arguments):
        return self._post("execute/sync", script=f"return (\n{function}\n)(...arguments)", args=arguments)

    def assert_no_faults(self):
        assert self.evaluate("() => window.faults ?? []") == []

    def goto(self, url):
        self.assert_no_faults()
        self._post("url", url=url)
        self.evaluate(_NOTE_FAULTS)

    def reload(self):
        self.assert_no_faults()
        self._post("refresh")
        self.evaluate(_NOTE_FAULTS)

    def resize(self, width, height):
        """To that size of page, whatever the window has round it."""
        sides, bars = self.evaluate("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        self._post("window/rect", width=width + sides, height=height + bars)
        until(lambda: self.evaluate("() => [innerWidth, innerHeight]") == [width, height])

    def find(self, selector, words=""):
        """Waits for an element on show, with text that the pattern `words` is found in."""
        return until(lambda: self.evaluate(_FIND, selector, words))

    def read(self, selector, attribute):
        return self.evaluate(_READ, selector, attribute)

    def click(self, selector, words=""):
        self.find(selector, words)
        until(lambda: not self.read(".shield", "class"))  # the guard against double taps
        until(lambda: self._click_unless_redrawn(selector, words))

    def _click_unless_redrawn(self, selector, words):
        """The page may replace the element once it has been found, and then nothing is clicked."""
        (element,) = self.find(selector, words).values()
        try:
            self._post(f"element/{element}/click")
        except AssertionError as error:
            if "stale element reference" in str(error):
                return False
            raise
        return True

    def type(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._post("actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])
