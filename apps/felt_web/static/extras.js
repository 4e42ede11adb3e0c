// What stands beside the table: the commands that are seldom needed, and the settings.
import { askChips } from "./buy_in.js";
import { onceButton, toggle } from "./controls.js";
import { h } from "./dom.js";
import { prefer, preference } from "./identity.js";
import { deviceButton, showInvitation } from "./sharing.js";

export function extras({ table, opener, me, may, demo, scene, buy_in }, send) {
  const setting = (label, name) => toggle(label, preference(name), (on) => prefer(name, on));
  const command = (label, name) => onceButton(label, name, () => send({ do: name }));
  const topUp = () => askChips("Top up by how many chips?", "", (amount) => send({ do: "buy", amount }));
  return [
    h(
      ".row",
      opener && onceButton("Invite friends", "friends", () => showInvitation(table)),
      may.invite && command("Invite a house bot", "invite"),
      may.start && command("Start with these players", "start"),
      may.top_up && command("Top up from the bank", "buy"),
      may.top_up && buy_in && onceButton("Top up by…", "buy some", topUp),
      me !== null && deviceButton(),
    ),
    me !== null &&
      h(
        ".row",
        toggle("Demo", demo, (on) => send({ do: "demo", on })),
        setting("Sound", "sound"),
        scene.has_pot && setting("Confirm folds", "confirmFolds"),
      ),
  ];
}
