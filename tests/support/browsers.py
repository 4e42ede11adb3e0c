"""Debian's Chromium, driven by Playwright."""

import re
import shlex
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from support.needs import program

DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
SIZES = [(320, 568), (360, 640), (844, 340), (1100, 750), (1440, 900)]
# The same engine with no window round it, so a page costs a fraction of what it does in the whole browser.
CHROMIUM = "chromium-headless-shell"
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
]
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
HIDDEN_HEIGHT = "node => node.scrollHeight - node.clientHeight"

expect.set_options(timeout=30_000)


@contextmanager
def chromium(prefix=()):
    """With the `prefix` of a host of `networks.lan` it runs there, and Playwright reaches it by pipes."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        launcher = Path(folder, "chromium")
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*prefix, program(CHROMIUM)])} "$@"\n')
        launcher.chmod(0o755)
        with playwright.chromium.launch(executable_path=launcher, args=QUIET) as browser:
            yield browser


def open_page(browser, url, size=DESKTOP, name=None):
    """In a profile of its own. It records the frames that it gets, its errors, and its leaving the site.

    Any other outside request breaks the content security policy, which is recorded too.
    """
    page = browser.new_context(viewport=size, has_touch=size is PHONE).new_page()
    page.frames_seen, page.faults = [], []
    origin = re.match(r"http://[^/]+", url)[0]
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda frame: page.frames_seen.append(frame))
    )
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and page.faults.append(line.text))
    page.on("framenavigated", lambda frame: frame.url.startswith(origin) or page.faults.append(frame.url))
    page.goto(url)
    if name:
        give_name(page, name)
    return page


def resize(page, size):
    """The table lays itself out anew in the next frame."""
    page.set_viewport_size(size)
    page.evaluate("async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame); }")


def give_name(page, name):
    page.get_by_label("What shall we call you?").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".seat.mine")).to_be_visible()


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^({name})"))


def open_menu(page):
    if button(page, "Menu").get_attribute("aria-expanded") != "true":
        button(page, "Menu").press("Space")


def own_cards(page):
    return page.locator(".seat.mine [data-card]").evaluate_all(
        "cards => cards.map(card => card.dataset.card)"
    )
