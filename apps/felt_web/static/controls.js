// The buttons under the table. What they offer comes from the gateway.
import { h, number } from "./dom.js";
import { preference } from "./identity.js";
import { chipButton, DENOMINATIONS } from "./pieces.js";

const KEY_NAMES = { enter: "↵", arrowleft: "←", arrowright: "→", " ": "space" };

export const moveRow = (...children) => h(".row.moves", ...children);

export function button(kind, label, key, click) {
  return h(
    `button.${kind}`,
    { click, "data-key": key, "data-id": key },
    label,
    key && h("kbd", { "aria-hidden": "true" }, KEY_NAMES[key] ?? key),
  );
}

/** A button that may give way to another once it is pressed, so a double tap must not reach that one. */
export function onceButton(label, id, click, key) {
  const node = button("quiet", label, key, click);
  Object.assign(node.dataset, { id, once: "" });
  return node;
}

export function toggle(label, on, change) {
  return h(
    "label.switch",
    h("input", {
      type: "checkbox",
      checked: on,
      "data-id": label,
      change: ({ target }) => change(target.checked),
    }),
    label,
  );
}

/** A number that can be typed, or built from chips. */
function amountField(label, { least, most }, start, enter, changed) {
  const field = h("input", {
    type: "number",
    inputmode: "numeric",
    min: least,
    max: most,
    value: start,
    "aria-label": label,
    "data-enter": enter,
  });
  const value = () => Math.min(most, Math.max(least, Math.floor(Number(field.value)) || 0));
  let built = 0;
  function set(amount) {
    field.value = built = Math.min(most, amount);
    changed(value());
  }
  field.addEventListener("input", () => {
    built = Math.max(0, Math.floor(Number(field.value)) || 0);
    changed(value());
  });
  const chips = DENOMINATIONS.filter((worth) => worth <= most)
    .reverse()
    .map((worth, index) =>
      chipButton(worth, {
        click: (event) => {
          set(built + worth);
          if (event.detail) event.currentTarget.blur();
        },
        "data-key": index + 1,
        "aria-label": `Add ${worth}`,
        title: `Key ${index + 1}`,
      }),
    );
  function startAgain() {
    set(least);
    built = 0;
  }
  const clear = h("button.quiet", { click: startAgain, "data-key": "x", title: "Key X" }, "Clear");
  // What is typed replaces the amount. Safari would drop the selection as the click ends.
  field.addEventListener("focus", () => field.select());
  field.addEventListener("mouseup", (event) => {
    event.preventDefault();
    field.select();
  });
  return { value, set, chips, field, clear };
}

export function betControls(ask, send) {
  const ready = (amount) => send({ do: "ready", round: ask.round, amount });
  if (!ask.most) return moveRow(button("primary", "Ready", "enter", () => ready(null)));
  const last = Math.min(ask.most, Math.max(ask.least, Number(sessionStorage.getItem("bet"))));
  const label = h("span", `Bet ${number(last)}${sessionStorage.getItem("bet") ? " again" : ""}`);
  const amount = amountField(
    "Bet",
    ask,
    last,
    "enter",
    (value) => (label.textContent = `Bet ${number(value)}`),
  );
  function bet() {
    sessionStorage.setItem("bet", amount.value());
    ready(amount.value());
  }
  return [
    h(".row.rack", amount.chips, amount.field, amount.clear),
    moveRow(button("primary", label, "enter", bet)),
  ];
}

export function turnControls(ask, send) {
  const move = (action, amount) => send({ do: "move", turn: ask.turn, action, amount });
  const free = ask.moves.some(({ checks }) => checks);
  const folding = ask.moves.some(({ folds }) => folds);
  const sums = ask.moves.map(() => h("span", number(ask.sizing?.least ?? 0)));
  const showSum = (value) => sums.forEach((sum) => (sum.textContent = number(value)));
  const first = ask.moves.find(({ sized }) => sized);
  const sizing = first && sizingControls(first, ask.sizing, showSum);
  const buttons = ask.moves.map(({ action, label, key, sized, folds }, index) => {
    if (sized)
      return button("move.raise", h("span.words", `${label} `, sums[index]), key, () =>
        move(action, sizing.value()),
      );
    if (!folds)
      return button(folding ? "move.call" : "move", h("span.words", label), key, () => move(action));
    const words = h("span", label);
    return button("move.fold", words, key, () => {
      if (words.textContent !== label || !(free || preference("confirmFolds"))) move(action);
      else words.textContent = "Really fold?";
    });
  });
  return [sizing?.node, moveRow(buttons)];
}

function sizingControls({ action, label, key }, limits, changed) {
  const slider = h("input", {
    type: "range",
    min: limits.least,
    max: limits.most,
    value: limits.least,
    "aria-label": `Size of the ${action}`,
    "data-enter": key,
  });
  const amount = amountField(label, limits, limits.least, key, (value) => changed((slider.value = value)));
  slider.addEventListener("input", () => amount.set(Number(slider.value)));
  const preset = (name, to, shortcut) =>
    h(
      `button.quiet${/^[⅓¾]/.test(name) ? ".odd-size" : ""}`,
      { click: () => amount.set(to), "data-key": shortcut },
      name,
    );
  // Under a pot limit the largest raise is no all-in, and goes by its own name.
  const fits = (to) => limits.least <= to && (limits.all_in ? to < limits.most : to <= limits.most);
  const presets = [
    limits.presets.map(([name, to]) => fits(to) && preset(name, to)),
    limits.all_in && preset("All-in", limits.most, "a"),
  ];
  const chips = h(".row.rack", amount.chips, amount.clear);
  return {
    value: amount.value,
    node: h(".row.sizes", chips, h(".row.presets", presets), slider, amount.field),
  };
}
