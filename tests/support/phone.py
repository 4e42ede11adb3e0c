"""A phone's visit to the page at an address. It is a program, so as to run in another network namespace."""

import sys

from playwright.sync_api import expect

from support.browsers import PHONE, button, chromium, give_name, open_page

if __name__ == "__main__":
    with chromium() as browser:
        page = open_page(browser, sys.argv[1], PHONE)
        assert page.evaluate("[crypto.subtle, crypto.randomUUID, navigator.clipboard].every((api) => !api)")
        page.get_by_label("Play: instant21").tap()
        give_name(page, "Phoebe")
        button(page, "Bet").tap()
        button(page, "Stand").or_(page.locator(".result a")).wait_for()
        if button(page, "Stand").count():
            button(page, "Stand").tap()
        expect(page.locator(".result a")).to_be_visible()
        button(page, "Copy link").tap()
        page.evaluate("document.body.prepend(Object.assign(document.createElement('input'), {id: 'paste'}))")
        page.locator("#paste").press("Control+v")
        expect(page.locator("#paste")).to_have_value(f"{sys.argv[1]}table/instant21-1")
        assert page.faults == []
