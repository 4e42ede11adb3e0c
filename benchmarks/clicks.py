"""Measure how long after a click on Hit the new card is painted, on loopback. Needs Chromium and Redis.

PYTHONPATH=tests python benchmarks/clicks.py
"""

import statistics
import tempfile

from support.browsers import button, chromium, open_page
from support.ports import reserved_port
from support.rooms import Up

CLICKS = 40
TIME_A_HIT = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const began = performance.now();
  document.querySelector('[data-key=h]').click();
  while (document.querySelectorAll('.seat.mine [data-card]').length < 3) await frame();
  await frame();
  return performance.now() - began;
}"""
WEIGH = "(field) => performance.getEntries().reduce((sum, entry) => sum + (entry[field] ?? 0), 0)"


def main() -> None:
    port, waits = reserved_port(), []
    with (
        tempfile.TemporaryDirectory() as folder,
        Up(folder, "redis", "--web-port", port),
        chromium() as browser,
    ):
        page = open_page(browser, f"http://127.0.0.1:{port}/table?rules=stacked", name="Ann")
        for _ in range(CLICKS):
            button(page, "Bet").dispatch_event("click")  # a real one waits out the guard against double taps
            button(page, "Hit").wait_for()
            waits.append(page.evaluate(TIME_A_HIT))
            button(page, "Stand").dispatch_event("click")
        whole, sent = (page.evaluate(WEIGH, field) for field in ("decodedBodySize", "encodedBodySize"))
        print(f"median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms")
        print(f"the page weighs {whole:,} bytes, and {sent:,} as it is sent")


if __name__ == "__main__":
    main()
