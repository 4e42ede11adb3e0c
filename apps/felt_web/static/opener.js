// What the player who opened a table can do to it.
import { onceButton } from "./controls.js";
import { ask, cancelButton, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { wayBack } from "./seat_bar.js";

async function changeBlinds(send) {
  const text = await ask({
    title: "The blinds",
    question: "What are the new blinds?",
    note: "Small and big, such as 10/20. They hold from the next hand.",
    field: { maxlength: 40, autocomplete: "off" },
    cancellable: true,
  });
  if (text) send({ do: "blinds", text });
}

/** Nothing is chosen at first, so no stray tap or Enter can do what cannot be undone. */
function confirmChoice({ title, question, note, blank, verb }, options, act) {
  const choice = h(
    "select",
    { id: "choice", required: true },
    h("option", { value: "" }, blank),
    options.map(([value, label]) => h("option", { value }, label)),
  );
  function submit(event) {
    event.preventDefault();
    act(choice.value);
    dialog.close();
  }
  const dialog = openDialog(
    title,
    h(
      "form",
      { submit },
      h("label", { for: "choice" }, question),
      h("p.muted", note),
      choice,
      h("button.primary", verb),
      cancelButton(),
    ),
  );
}

const REMOVAL = {
  title: "Remove a player",
  question: "Whom do you want to remove?",
  note: "They finish any hand they are in and keep their chips, but cannot sit here again.",
  blank: "Choose a player",
  verb: "Remove for good",
};
const CALLING_OFF = {
  title: "Call off the tournament",
  question: "What becomes of the prize pool?",
  note: "The tournament ends for everyone, once the hands in play have.",
  blank: "Choose a division",
  verb: "End it for everyone",
};
const REFUND = ["refund", "Refund every entry"];
const DIVISIONS = [
  ["chips", "Divide it by the stacks"],
  ["equal", "Equal shares for those still in"],
  REFUND,
];

const pauseOffer = (state) =>
  state.offers.find((offer) => ["pause", "resume"].includes(offer.action) && offer !== wayBack(state));

export function openerFacts(state) {
  const { set_blinds, remove, call_off, start } = state.may;
  return [state.me, state.gathering, pauseOffer(state), set_blinds, remove, call_off, start];
}

export function openerPanel(state, send) {
  const { may, gathering } = state;
  const pause = pauseOffer(state);
  const names = may.remove.map((name) => [name, name]);
  const remove = () => confirmChoice(REMOVAL, names, (name) => send({ do: "remove", name }));
  const callOff = () =>
    confirmChoice(CALLING_OFF, gathering ? [REFUND] : DIVISIONS, (text) => send({ do: "call_off", text }));
  const buttons = [
    may.start && onceButton("Start with these players", "start", () => send({ do: "start" })),
    pause && onceButton(pause.label, "z", () => send({ do: "take", action: pause.action }), pause.key),
    may.set_blinds && onceButton("Change the blinds", "blinds", () => changeBlinds(send)),
    names.length > 0 && onceButton("Remove a player", "remove", remove),
    may.call_off && onceButton("Call it off", "call off", callOff),
  ];
  return (
    buttons.some(Boolean) && [h("h2", may.call_off ? "Your tournament" : "Your table"), h(".row", buttons)]
  );
}
