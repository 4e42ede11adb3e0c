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

/** Redraws only when `state` has changed. It keeps the keyboard's place and what is unfolded, and never scrolls. */
export function region(node) {
  let drawn;
  return (state, draw) => {
    const fingerprint = JSON.stringify(state) ?? "";
    if (fingerprint === drawn) return;
    drawn = fingerprint;
    const focused = node.contains(document.activeElement) && document.activeElement.dataset.id;
    const unfolded = [...node.querySelectorAll("details[open][data-id]")].map((other) => other.dataset.id);
    node.replaceChildren(...present([draw(state)]));
    if (!focused && !unfolded.length) return;
    const marked = [...node.querySelectorAll("[data-id]")];
    for (const other of marked) if (unfolded.includes(other.dataset.id)) other.open = true;
    marked.find((other) => other.dataset.id === focused)?.focus({ preventScroll: true });
  };
}

/** A list whose newest line is its last stays at its end when it is given more room or less. */
export function keepAtEnd(list) {
  new ResizeObserver(() => (list.scrollTop = list.scrollHeight)).observe(list);
  return list;
}

export const number = (value) => value.toLocaleString("en-US");
export const signed = (value) => (value > 0 ? "+" : value < 0 ? "−" : "") + number(Math.abs(value));
export const tablePath = (table) => `/table/${encodeURIComponent(table)}`;
export const tournamentPath = (name) => `/tournament/${encodeURIComponent(name)}`;
export const time = (at) => new Date(at).toLocaleTimeString([], { timeStyle: "short" });
export const when = (at) =>
  `${new Date(at).toLocaleDateString([], { month: "short", day: "numeric" })}, ${time(at)}`;

/** With no round, it leads to the table's last. */
export const replayPath = (table, round) => `/replay/${encodeURIComponent(table)}${round ? `/${round}` : ""}`;

/** One entry of a `dl.figures`. */
export const figure = (label, value) => h("div", h("dt", label), h("dd", value));

/** Chips won or lost, in their colour. */
export const netOf = (chips) =>
  h(`span.net.${chips > 0 ? "up" : chips < 0 ? "down" : "muted"}`, signed(chips));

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
    if (target.matches("input[type=text], .chat *")) return;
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
