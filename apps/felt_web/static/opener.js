// What the player who opened a table can do to it.
import { onceButton } from "./controls.js";
import { ask, cancelButton, openDialog } from "./dialogs.js";
import { h } from "./dom.js";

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

/** Nobody is chosen at first, so no stray tap or Enter can remove anyone. */
function removePlayer(names, send) {
  const choice = h(
    "select",
    { id: "whom", required: true },
    h("option", { value: "" }, "Choose a player"),
    names.map((name) => h("option", { value: name }, name)),
  );
  function submit(event) {
    event.preventDefault();
    send({ do: "remove", name: choice.value });
    dialog.close();
  }
  const dialog = openDialog(
    "Remove a player",
    h(
      "form",
      { submit },
      h("label", { for: "whom" }, "Whom do you want to remove?"),
      h("p.muted", "They finish any hand they are in and keep their chips, but cannot sit here again."),
      choice,
      h("button.primary", "Remove for good"),
      cancelButton(),
    ),
  );
}

/** `pause` is the offer to pause or to resume, if there is one. */
export function openerPanel(pause, { set_blinds, remove }, send) {
  const buttons = [
    pause && onceButton(pause.label, "pause", () => send({ do: "take", action: pause.action }), pause.key),
    set_blinds && onceButton("Change the blinds", "blinds", () => changeBlinds(send)),
    remove.length > 0 && onceButton("Remove a player", "remove", () => removePlayer(remove, send)),
  ];
  return buttons.some(Boolean) && [h("h2", "Your table"), h(".row", buttons)];
}
