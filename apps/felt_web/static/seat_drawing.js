// One seat on the felt: its cards, its plate, its bet and its clock.
import { h, number, signed, svg } from "./dom.js";
import { card, figure, lighting, pile, styled } from "./pieces.js";

// The width for a hand, in the plan's units.
const NARROWEST_HAND = 6.2;
const AMPLE_HAND = 11;

const HURRY_SECONDS = 5;

const classes = (selector, kinds) => [selector, ...kinds.filter(Boolean)].join(".");

export const outcomeTag = (hand) =>
  hand.outcome && h(`span.tag.${{ true: "won", false: "lost", null: "even" }[hand.won]}`, hand.outcome);

/** Only a certainty reads 0% or 100%. */
function percent(share) {
  const whole = Math.round(100 * share);
  return whole === 0 && share > 0 ? "<1%" : whole === 100 && share < 1 ? ">99%" : `${whole}%`;
}

function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 360, 0);
  return styled(h("span.avatar", { "aria-hidden": "true", "data-initial": letters[0].toUpperCase() }), {
    hue,
  });
}

/** The hands side by side. Where they have no room, one shows its cards and the rest only their totals. */
function drawHands({ who, layout, playing, showdown }, slot, arriving) {
  const count = who.hands.length;
  const stacked = slot.stacked && count > 2 && slot.room / count < AMPLE_HAND;
  const crowded = !stacked && slot.room / count < NARROWEST_HAND;
  const columns = crowded ? 1 : stacked ? 2 : count;
  const room = slot.room / columns - (columns > 1 ? 0.5 : 0);
  const size = stacked ? slot.stacked : Math.min(slot.card, room / 2.2);
  const narrow = room < AMPLE_HAND;
  const inFront = who.hands.find((hand) => hand.active) ?? who.hands[count - 1];
  const hands = who.hands.map((hand, index) => {
    const cards = hand.cards.map((code, position) =>
      arriving(`${index} ${position} ${code}`, card(code, lighting(hand, code, showdown))),
    );
    const faceDown = hand.cards.every((code) => code === "??");
    const aside = crowded && hand !== inFront;
    return h(
      `.hand${hand.active && count > 1 ? ".active" : ""}${aside ? ".offscreen" : ""}`,
      styled(h(classes("div.cards", [faceDown && "face-down", cards.length <= 2 && "two"]), cards), {
        gaps: Math.max(cards.length - 1, 1),
      }),
      layout !== "ring" &&
        h(".tags", crowded && !aside ? who.hands.map(briefTotal) : handTags(hand, playing, narrow)),
    );
  });
  const long = who.hands.some((hand) => hand.bet >= 1000);
  const kinds = [crowded && "crowded", narrow && "narrow", long && "long"];
  return styled(h(classes("div.hands", kinds), hands), { size, room, columns });
}

function briefTotal({ label, won, active }) {
  const kind = active ? "current" : { true: "ahead", false: "behind", null: "" }[won];
  return h(`span.tag.total.${kind}`, label.replace("soft ", ""));
}

/** A soft total is written short as 7/17, until the hand is settled. */
function handTags(hand, playing, short) {
  const eitherWay = (_, points) => (hand.outcome ? points : `${points - 10}/${points}`);
  const total = short ? hand.label.replace(/soft (\d+)/, eitherWay) : hand.label;
  const stake = hand.bet > 0 && playing && pile(hand.bet);
  return [total && h("span.tag.total", total), outcomeTag(hand) || stake];
}

/** What may stand under the plate, the most pressing first. A screen reader gets them all. */
function tagsOf({ who, layout, playing, unready, mine, chance }) {
  const tag = (kind, ...words) => h(`span.tag${kind}`, words);
  const [hand] = who.hands;
  const inRing = layout === "ring" && hand;
  const label = inRing && !who.folded && hand.label && tag(".label", hand.label.split(",")[0]);
  // Where all pay into a pot, only its winners are marked. A side pot's may still have lost on the hand.
  const gain = who.staked ? Math.max(who.net, 0) : who.net;
  const allIn = playing && who.badges.includes("All-in");
  const badges = who.badges.filter((badge) => playing && !["Button", "All-in"].includes(badge));
  return [
    chance !== undefined && tag(".chance", percent(chance), h("span.offscreen", " to win")),
    !playing && who.ready && tag(".ready", "✓ Ready"),
    gain && tag(gain > 0 ? ".gain" : ".loss", figure(signed(gain))),
    !gain && who.takes > 0 && tag(".gain", figure(`Takes ${number(who.takes)}`)),
    (mine || hand?.shown) && label,
    hand && who.status && tag(".status", figure(who.status)),
    allIn && tag(".all-in", "All-in"),
    who.note && tag(["Bet", "Raise"].includes(who.note) ? ".raised" : "", who.note),
    !(mine || hand?.shown) && label,
    ...badges.map((badge) => tag("", badge)),
    who.score !== null && tag("", `Score ${who.score}`),
    unready && !hand && tag("", "Not ready"),
    who.bot && tag("", "Bot"),
  ].filter(Boolean);
}

const dealerButton = () => h("span.dealer-button", { role: "img", "aria-label": "Dealer button" });

export function drawSeat(view, slot, arriving) {
  const { who, layout, playing, mine, moving, button } = view;
  const sides = slot.side.replaceAll(" ", ".");
  if (!who) return h(`.seat.empty.${sides}`, button ? dealerButton() : h("span.free", "Free seat"));
  const kinds = [
    mine && "mine",
    moving && "moving",
    (who.folded || who.note === "Mucked") && "folded",
    who.out && !who.hands.length && "away",
    who.takes > 0 && "winner",
    view.showdown && "at-showdown",
  ];
  // A bet for the next deal takes the place of the last one's cards. One that is all-in joins the pot.
  const hasBet = who.bet > 0 && !(playing && who.hands[0]?.shown) && (playing || who.ready);
  const tags = tagsOf(view);
  const fitting = layout === "pair" || slot.side === "own" ? 2 : 1;
  tags.slice(fitting).forEach((tag) => tag.classList.add("offscreen"));
  return h(
    classes(`section.seat.${sides}`, kinds),
    { "aria-label": `Seat ${who.seat}: ${who.name}` },
    h(
      ".plate",
      avatar(who.name),
      h("bdi.name", { title: who.name }, who.name),
      h(".stack", figure(number(who.chips))),
      svg("svg", { class: "countdown", "aria-hidden": "true" }, svg("rect", RING)),
    ),
    who.hands.length > 0 && (playing || !hasBet) && drawHands(view, slot, arriving),
    !who.hands.length && who.status && h("span.status.aside", who.status),
    hasBet && arriving(`bet ${who.bet}`, h(".bet", pile(who.bet))),
    who.owes > 0 && h("span.offscreen", `Owes ${number(who.owes)}`),
    h(".notes", moving && h("span.tag.clock", { role: "timer", "aria-label": "Seconds left" }), tags),
    button && dealerButton(),
  );
}

const RING = { width: "100%", height: "100%", rx: "1em", pathLength: 100 };

/** The clock changes each second, so it is set in place. Null stops it. */
export function showClock(seat, clock) {
  const left = clock ? Math.max(clock.left, 0) : 0;
  seat.classList.toggle("timed", Boolean(clock));
  seat.classList.toggle("hurried", Boolean(clock) && left <= HURRY_SECONDS);
  styled(seat.querySelector(".countdown"), { spent: clock?.seconds ? 100 * (1 - left / clock.seconds) : 0 });
  seat.querySelector(".clock")?.replaceChildren(clock ? `${Math.ceil(left)} s` : "");
}
