// What stands beside the table: the commands that are seldom needed, and the settings.
import { askChips } from "./buy_in.js";
import { chime } from "./chime.js";
import { onceButton, toggle } from "./controls.js";
import { cancelButton, openDialog } from "./dialogs.js";
import { h, number } from "./dom.js";
import { prefer, preference } from "./identity.js";
import { deckSwitch } from "./pieces.js";
import { deviceButton, showInvitation } from "./sharing.js";

/** `cost` says what leaving would do to a hand or a tournament, if anything. */
export function leave(cost, send) {
  if (!cost) return send({ do: "leave" });
  function submit(event) {
    event.preventDefault();
    send({ do: "leave" });
    dialog.close();
  }
  const stay = Object.assign(cancelButton(), { textContent: "Stay", className: "primary", autofocus: true });
  const dialog = openDialog(
    "Leave the table",
    h("form", { submit }, h("h2", "Leave the table?"), h("p.muted", cost), stay, h("button", "Yes, leave")),
  );
  return dialog;
}

/** An empty bank account may still be refilled, for one whose stack is below the least buy-in. */
function mayTopUp({ me, may, bank, scene, buy_in }) {
  return me !== null && may.top_up && (bank !== 0 || scene.places[me].chips < (buy_in?.least ?? 0));
}

export function extrasFacts(state) {
  const { table, opener, buy_in, me, may, demo, bank } = state;
  return [table, opener, buy_in, me, demo, bank, may.invite, mayTopUp(state)];
}

export function extras(state, send) {
  const { table, opener, me, may, demo, scene, buy_in, bank } = state;
  const seated = me !== null;
  const setting = (label, name) => toggle(label, preference(name), (on) => prefer(name, on));
  const command = (label, name) => onceButton(label, name, () => send({ do: name }));
  const topUp = () => askChips("Top up by how many chips?", "", (amount) => send({ do: "buy", amount }));
  function sound(on) {
    prefer("sound", on);
    setTimeout(chime); // once this gesture has woken the sound
  }
  return [
    bank !== null &&
      h(
        ".row.account",
        h("p.muted.in-bank", "In the bank: ", h("b", number(bank))),
        h("a", { href: "/hands", target: "_blank" }, "My hands"),
      ),
    h(
      ".row",
      mayTopUp(state) && command("Top up from the bank", "buy"),
      mayTopUp(state) && buy_in && onceButton("Top up by…", "buy some", topUp),
      opener && onceButton("Invite friends", "friends", () => showInvitation(table)),
      may.invite && command("Invite a house bot", "invite"),
      seated && deviceButton(),
    ),
    h(
      ".row.settings",
      seated && toggle("Demo", demo, (on) => send({ do: "demo", on })),
      seated && toggle("Sound", preference("sound"), sound),
      seated && scene.has_pot && setting("Confirm folds", "confirmFolds"),
      deckSwitch(),
    ),
  ];
}
