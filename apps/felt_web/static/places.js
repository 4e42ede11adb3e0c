// Where the seats lie. A plan is drawn in units, and is scaled and then stretched to fill the stage.
//
// A slot is the middle of a seat's plate. Its `side` of the table says where its bet and the button go,
// `card` is the width of its cards, and `room` is the width that they may take. Where there is
// height for two rows of split hands, `stacked` is the width of their cards.

const TALL = { width: 29, height: 33 };
const WIDE = { width: 54, height: 27 };

const mirrored = (slot, width) => ({ ...slot, x: width - slot.x, side: `${slot.side} mirrored` });

// The left half of a full ring, clockwise from the viewer, and then the middle of the top.
const RING = {
  tall: [
    { x: 3.8, y: 30.2, side: "near" },
    { x: 3.8, y: 23.1, side: "flank" },
    { x: 3.8, y: 10.3, side: "flank upper" },
    { x: 10.8, y: 4.6, side: "far" },
    { x: 14.5, y: 4.6, side: "far" },
  ],
  wide: [
    { x: 14.6, y: 24.1, side: "near" },
    { x: 5.4, y: 18, side: "flank" },
    { x: 5.4, y: 10, side: "flank" },
    { x: 19, y: 4.6, side: "far" },
    { x: 27, y: 4.6, side: "far" },
  ],
};
// Which of those a table uses, by how many seats it has on each half.
const HALVES = [[], [2], [1, 2], [1, 2, 3], [0, 1, 2, 3]];

function ring(shape, size) {
  const { width, height } = shape === "tall" ? TALL : WIDE;
  const others = { card: size > 6 ? 2.7 : 3, room: shape === "tall" ? 6.8 : 8.2 };
  const half = size === 8 ? [0, 1, 2] : HALVES[Math.floor((size - 1) / 2)];
  const left = half.map((index) => ({ ...others, ...RING[shape][index] }));
  const top = size % 2 ? [] : [{ ...others, ...RING[shape][4] }];
  const own = { x: width / 2, y: height - 2.8, side: "own", card: 4.2, room: shape === "tall" ? 10.2 : 12.6 };
  const right = left.map((slot) => mirrored(slot, width)).reverse();
  const centre = { y: shape === "tall" ? 15.6 : 11.9, card: 3.9, room: 21 };
  return { width, height, centre, slots: [own, ...left, ...top, ...right] };
}

/** Face to face: one above the other where the stage is tall, and else side by side. */
function pair(shape) {
  if (shape === "tall") {
    const slot = { x: 14.5, side: "own", card: 5.6, room: 22 };
    return { ...TALL, centre: { y: 15 }, slots: [29.4, 14.4].map((y) => ({ ...slot, y })) };
  }
  const slot = { y: 20, side: "own", card: 6.4, room: 19 };
  return { ...WIDE, centre: { y: 5.5 }, slots: [16, 38].map((x) => ({ ...slot, x })) };
}

/** The others stand in one or two bowed rows between the dealer and the viewer. */
function tallArc(others) {
  const counts = others > 4 ? [Math.floor(others / 2), Math.ceil(others / 2)] : [others];
  const [width, height] = [TALL.width, others > 4 ? 36 : TALL.height];
  const rows = counts.map((count, row) =>
    Array.from({ length: count }, (_, index) => {
      const x = ((index + 0.5) * width) / count;
      const y = others > 4 ? 13.5 + 8.6 * row : 18.2 - 0.014 * (x - width / 2) ** 2;
      return { x, y, side: "flank", card: others > 4 ? 2.2 : 2.9, room: width / count - 0.7 };
    }),
  );
  const card = others > 4 ? 3.9 : others ? 4.6 : 6.2;
  const own = { x: width / 2, y: height - 2.8, side: "own", card, room: 28, stacked: others ? 0 : 4.2 };
  const centre = { y: others > 4 ? 3.4 : others ? 4.8 : 7, card: others > 4 ? 3.5 : others ? 4.6 : 5.6 };
  return { width, height, centre: { ...centre, room: 17 }, slots: [own, ...rows.flat()] };
}

// The left half of a wide blackjack table, by how many stand on it.
const ARC_HALVES = [
  [],
  [{ x: 9.5, y: 19.5, room: 14, card: 3.4 }],
  [
    { x: 12.6, y: 22.6, room: 9, card: 3 },
    { x: 6.6, y: 12, room: 11.5, card: 3 },
  ],
  [
    { x: 13.6, y: 23.8 },
    { x: 5, y: 18.2 },
    { x: 5.2, y: 8.6 },
  ],
  [
    { x: 13.6, y: 23.8 },
    { x: 4.8, y: 19.4 },
    { x: 13.6, y: 13 },
    { x: 4.8, y: 8.6 },
  ],
];

function wideArc(others) {
  const half = (count) => ARC_HALVES[count].map((slot) => ({ side: "flank", card: 2.9, room: 8.2, ...slot }));
  const left = half(Math.ceil(others / 2));
  const right = half(Math.floor(others / 2)).map((slot) => mirrored(slot, WIDE.width));
  const sizes = others ? { card: 4.8, room: 17.6, stacked: 2.8 } : { card: 5.4, room: 30, stacked: 3.2 };
  const own = { x: 27, y: 24.2, side: "own", ...sizes };
  return { ...WIDE, centre: { y: 5.2, card: 4.4, room: 17 }, slots: [own, ...left, ...right.reverse()] };
}

/** The plan for so many seats on a stage of this size in pixels. `unit` is in pixels too. */
export function plan(layout, seats, stage) {
  const shape = stage.width < 1.3 * stage.height ? "tall" : "wide";
  const arc = () => (shape === "tall" ? tallArc : wideArc)(seats - 1);
  const drawn = layout === "arc" ? arc() : layout === "pair" ? pair(shape) : ring(shape, seats);
  const unit = Math.min(stage.width / drawn.width, stage.height / drawn.height);
  const stretch = {
    x: Math.min(stage.width / drawn.width / unit, shape === "tall" ? 1.25 : 1.1),
    y: Math.min(stage.height / drawn.height / unit, shape === "tall" ? 1.45 : 1.18),
  };
  const stretched = (slot) => ({ ...slot, x: slot.x * stretch.x, y: slot.y * stretch.y });
  return {
    shape,
    unit,
    stretch: stretch.y,
    width: drawn.width * stretch.x,
    height: drawn.height * stretch.y,
    centre: stretched({ card: 3.9, room: 21, ...drawn.centre, x: drawn.width / 2 }),
    slots: drawn.slots.map(stretched),
  };
}
