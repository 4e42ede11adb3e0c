// The form with which a player opens a table of their own. The gateway names its fields, and checks them.
import { toggle } from "./controls.js";
import { cancelButton, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { follow } from "./socket.js";

function gamesOnOffer() {
  return new Promise((resolve) => {
    const lobby = follow("lobby", ({ games }) => {
      if (!games.length) return;
      lobby.close();
      resolve(games);
    });
  });
}

function line({ name, label, hint, default: usual }, typed, isWrong) {
  return [
    h("label", { for: name }, label),
    h("input", {
      id: name,
      name,
      type: "text",
      value: typed ?? usual,
      maxlength: 40,
      autocomplete: "off",
      autofocus: isWrong,
      "aria-invalid": String(isWrong),
      "aria-describedby": `${name}-hint`,
    }),
    h("small", { id: `${name}-hint` }, hint),
  ];
}

/** Resolves to the request for the table, or to null if the person backs out.
 * `earlier` is what was asked for before, and `problem` what was wrong with that. */
export async function askOwnTable(earlier, problem) {
  const games = await gamesOnOffer();
  const offers = games.flatMap(([, ofGame]) => ofGame);
  const hasBlinds = ({ form }) => form.some(({ name }) => name === "blinds");
  const first = offers.find(({ rules }) => rules === earlier.rules) ?? offers.find(hasBlinds) ?? offers[0];
  const option = ({ rules }) => h("option", { value: rules, selected: rules === first.rules }, rules);
  const lines = h("div");
  const game = h(
    "select",
    { id: "game", change: () => drawLines({}, null) },
    games.map(([label, ofGame]) => h("optgroup", { label }, ofGame.map(option))),
  );
  let isPrivate = earlier.private ?? false;

  function drawLines(typed, wrong) {
    const { form } = offers.find(({ rules }) => rules === game.value);
    lines.replaceChildren(...form.flatMap((field) => line(field, typed[field.name], field.name === wrong)));
  }

  drawLines(earlier.form ?? {}, problem?.field);
  return new Promise((resolve) => {
    function submit(event) {
      event.preventDefault();
      resolve({
        rules: game.value,
        form: Object.fromEntries(new FormData(event.target)),
        private: isPrivate,
      });
      dialog.close();
    }
    const dialog = openDialog(
      "Open your own table",
      h(
        "form",
        { submit },
        h("h2", "Open your own table"),
        problem && h("p.down", { role: "alert" }, problem.message),
        h(".fields", h("label", { for: "game" }, "Game"), game, lines),
        toggle("Private: only those with its link can find it", isPrivate, (on) => (isPrivate = on)),
        h(".row", h("button.primary", "Open the table"), cancelButton()),
      ),
    );
    dialog.addEventListener("close", () => resolve(null));
  });
}
