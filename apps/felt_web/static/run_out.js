// An all-in's board arrives in one burst. This turns it street by street, so that the chances can be seen.

const STREET_MS = { least: 600, most: 1300 };
const RESULT_MS = 2000;

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** The scene as it was with so many cards on the board. */
function earlier(scene, size) {
  const unsettled = (who) => ({
    ...who,
    chips: who.chips - (who.net === null ? 0 : who.takes),
    hands: who.hands.map((hand) => ({ ...hand, label: "", outcome: "", won: null, lit: [] })),
    note: who.folded ? who.note : "",
    status: "",
    net: null,
    takes: 0,
  });
  return {
    ...scene,
    playing: true,
    winning: "",
    centre: { ...scene.centre, cards: scene.centre.cards.slice(0, size), lit: [] },
    places: mapValues(scene.places, unsettled),
    departed: mapValues(scene.departed, unsettled),
  };
}

/** The sizes of the board that the viewer has been rushed past. */
function skipped(before, scene) {
  const [seen, board] = [before.centre.cards, scene.centre.cards];
  if (board.length < 5 || String(seen) === String(board)) return [];
  const from = before.playing ? seen.length : 0;
  return Object.keys(scene.chances)
    .map(Number)
    .filter((size) => size >= from);
}

/** Whether cards are still to be turned, so that nothing else may tell the result yet. */
export const isRunningOut = () => document.body.classList.contains("running-out");

/** Wraps a drawing function, and calls `turned` with the last card. The viewer's own turn ends the show at once. */
export function withRunOuts(draw, turned) {
  let latest = null;
  let timer = null;

  function show([frame, ...rest]) {
    const isLastCard = isRunningOut() && !rest.length;
    clearTimeout(timer);
    timer = frame && setTimeout(show, frame.ms, rest);
    document.body.classList.toggle("running-out", rest.length > 0);
    if (frame) draw(frame.scene, frame.me, null);
    else draw(...latest);
    if (isLastCard) turned();
  }

  return (scene, me, clock) => {
    const sizes = latest ? skipped(latest[0], scene) : [];
    latest = [scene, me, clock];
    if (sizes.length) {
      // The streets share the wait for the next deal with the result.
      const share = clock ? (1000 * clock.left) / (sizes.length + 2) : 1000;
      const ms = Math.min(STREET_MS.most, Math.max(STREET_MS.least, share));
      const streets = sizes.map((size) => ({ scene: earlier(scene, size), me, ms }));
      show([...streets, { scene, me, ms: RESULT_MS }]);
    } else if (!timer || (me !== null && scene.turn === me)) show([]);
  };
}
