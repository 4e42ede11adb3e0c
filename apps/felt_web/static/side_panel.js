// The column beside the table, in which the menu unfolds. On a narrow screen it is a sheet over the table,
// with the menu or the chat.
import { button } from "./controls.js";
import { h } from "./dom.js";

// Whose keyboard is on the screen, and comes up whenever a line to type in gets the focus.
const touchScreen = matchMedia("(pointer: coarse)");

/** `parts` has the nodes of the "menu" and of the "chat". */
export function sidePanel(parts) {
  const closer = h("button.quiet.closer", { click: () => show(null) }, "Close");
  const sections = Object.entries(parts).map(([name, nodes]) => h(`.part.${name}-part`, nodes));
  const node = h("aside.side", { "aria-label": "Options and events", "data-shows": "" }, closer, sections);
  const openers = {};

  function show(part) {
    const shown = node.dataset.shows;
    if (!part && node.contains(document.activeElement)) document.activeElement.blur();
    node.dataset.shows = part ?? "";
    openers[shown]?.setAttribute("aria-expanded", false);
    openers[part]?.setAttribute("aria-expanded", true);
  }

  const isSheet = () => getComputedStyle(node).position === "fixed";

  /** A button that opens a part or closes it. `target` is told whether keys are at hand, and gives what to focus. */
  function opener(part, label, key, target) {
    openers[part] = button(`quiet.opens-${part}`, label, key, ({ detail }) => {
      const folds = isSheet() || part === "menu";
      if (folds && node.dataset.shows === part) return show(null);
      if (folds) show(part);
      return target(!detail || !touchScreen.matches).focus({ preventScroll: isSheet() });
    });
    openers[part].dataset.once = "";
    return openers[part];
  }

  /** For a player whose turn it is, unless their next keys are meant for a line, and would become moves. */
  function giveWay() {
    const { activeElement } = document;
    const isTyping = touchScreen.matches
      ? activeElement.matches("input[type=text]") && activeElement.value
      : activeElement.matches(".chat *");
    if (node.dataset.shows && isSheet() && !isTyping) show(null);
  }

  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && node.dataset.shows && !document.querySelector("dialog[open]")) show(null);
  });
  return { node, opener, giveWay };
}
