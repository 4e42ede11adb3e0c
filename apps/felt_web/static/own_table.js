// The form with which a player opens a table or a tournament. The gateway names its fields, and checks them.
import { toggle } from "./controls.js";
import { cancelButton, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { follow } from "./socket.js";

const SELDOM_CHANGED = ["seats", "clock", "stack", "level", "reentries"];

function gamesOnOffer() {
  return new Promise((resolve) => {
    const lobby = follow(
      () => ({ do: "lobby" }),
      ({ games }) => {
        if (!games.length) return;
        lobby.close();
        resolve(games);
      },
    );
  });
}

function line({ name, label, hint, default: usual }, typed, isWrong) {
  return h(
    ".field",
    h("label", { for: name }, label),
    h("input", {
      id: name,
      name,
      type: "text",
      inputmode: /^\d*$/.test(usual) && name !== "buy_ins" && "numeric",
      value: typed ?? usual,
      placeholder: !usual && "auto",
      maxlength: 40,
      autocomplete: "off",
      autofocus: isWrong,
      "aria-invalid": String(isWrong),
      "aria-describedby": `${name}-hint`,
    }),
    h("small", { id: `${name}-hint` }, hint.replace(/, such as.*/, "")),
  );
}

/** Resolves to the request for the table, or to null if the person backs out.
 * `earlier` is what was asked for before, and `problem` what was wrong with that. */
export async function askOwnTable(earlier, problem) {
  const offers = (await gamesOnOffer()).flatMap((game) =>
    game.offers.map((offer) => ({ ...offer, title: `${game.title} · ${offer.title}` })),
  );
  const hasBlinds = ({ form }) => form.some(({ name }) => name === "blinds");
  const first = offers.find(({ rules }) => rules === earlier.rules) ?? offers.find(hasBlinds) ?? offers[0];
  const option = ({ rules, title }) => h("option", { value: rules, selected: rules === first.rules }, title);
  const [heading, lines, confirm] = [h("h2"), h(".lines"), h("button.primary.grow")];
  const game = h("select", { id: "game", change: () => draw({}, null) }, offers.map(option));
  let isPrivate = earlier.private ?? false;

  function draw(typed, wrong) {
    const { form, is_tournament } = offers.find(({ rules }) => rules === game.value);
    const isSeldom = ({ name }) => SELDOM_CHANGED.includes(name);
    const [usual, others] = [form.filter((field) => !isSeldom(field)), form.filter(isSeldom)];
    const fields = (some) =>
      h(
        ".fields",
        some.map((field) => line(field, typed[field.name], field.name === wrong)),
      );
    const names = others.map(({ label }) => label.toLowerCase()).join(", ");
    const open = SELDOM_CHANGED.includes(wrong);
    heading.textContent = is_tournament ? "Run a tournament" : "Open a table";
    confirm.textContent = is_tournament ? "Open it and enter" : "Open the table";
    lines.replaceChildren(
      fields(usual),
      others.length ? h("details", { open }, h("summary", `More: ${names}`), fields(others)) : "",
    );
  }

  draw(earlier.form ?? {}, problem?.field);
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
      heading.textContent,
      h(
        "form.own-table",
        { submit },
        heading,
        problem && h("p.down", { role: "alert" }, problem.message),
        h(".field", h("label", { for: "game" }, "Game"), game),
        lines,
        toggle("Private: only its link leads to it", isPrivate, (on) => (isPrivate = on)),
        h(".row", confirm, cancelButton()),
      ),
    );
    dialog.addEventListener("close", () => resolve(null));
  });
}
