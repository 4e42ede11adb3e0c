// The table's clock runs in the page, so it runs on while the connection is down.

/** Returns a function that sets the clock, or stops it with null. `draw` gets it then, and at each second. */
export function countdown(draw) {
  let timer;

  function tick(seconds, ends) {
    const ms = Math.max(0, ends - performance.now());
    draw({ seconds, left: Math.ceil(ms / 1000) });
    if (ms) timer = setTimeout(tick, (ms % 1000) + 10, seconds, ends);
  }

  return (clock) => {
    clearTimeout(timer);
    if (clock) tick(clock.seconds, performance.now() + 1000 * clock.left);
    else draw(null);
  };
}
