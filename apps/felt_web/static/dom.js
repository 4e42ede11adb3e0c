// Building the page. Text goes in only as text nodes, so a name can never become markup.

function fill(node, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(2).filter(Boolean);

/** `h("a.note", { href }, "text")`, attributes optional. A child that is false, null, 0 or "" is left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  return fill(node, children);
}

export function svg(tag, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), children);
}

/** Redraws only when `state` has changed, and keeps the keyboard's place across a redraw. */
export function region(node) {
  let drawn;
  return (state, draw) => {
    const fingerprint = JSON.stringify(state) ?? "";
    if (fingerprint === drawn) return;
    drawn = fingerprint;
    const focused = node.contains(document.activeElement) && document.activeElement.dataset.id;
    node.replaceChildren(...present([draw(state)]));
    if (focused)
      [...node.querySelectorAll("[data-id]")].find((other) => other.dataset.id === focused)?.focus();
  };
}

export const number = (value) => value.toLocaleString("en-US");
export const signed = (value) => (value > 0 ? "+" : value < 0 ? "−" : "") + number(Math.abs(value));
export const tablePath = (table) => `/table/${encodeURIComponent(table)}`;
export const replayPath = (table, round) => `/replay/${encodeURIComponent(table)}/${round}`;

let toastTimer;

export function toast(text) {
  const node = document.getElementById("toast");
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), 5000);
}

export function banner(text) {
  const node = document.getElementById("banner");
  const words = text ? `${text} Still trying…` : "";
  if (node.textContent !== words) node.textContent = words;
}

/** Presses the button whose `data-key` was typed. */
export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.repeat ||
      document.querySelector("dialog[open]")
    )
      return;
    if (["Enter", " "].includes(event.key) && target.matches("button, a, summary")) return;
    if (target.matches("input[type=text]")) return;
    if (target.matches("input:not([type=checkbox])") && !/^(Enter|[a-z?])$/i.test(event.key)) return;
    const key =
      event.key === "Enter" && target.dataset.enter ? target.dataset.enter : event.key.toLowerCase();
    const button = [...document.querySelectorAll("[data-key]")].find((other) => other.dataset.key === key);
    if (button) {
      event.preventDefault();
      button.click();
    }
  });
}
