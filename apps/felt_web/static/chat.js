// Talk at the table. Muting is this browser's own affair, and holds at every table.
import { onceButton, toggle } from "./controls.js";
import { h, keepAtEnd, region } from "./dom.js";
import { mute, mutedNames, prefer, preference } from "./identity.js";

const LINES_KEPT = 200;
const MAX_CHARACTERS = 200;
const GLIMPSE_MS = 5000;

/** The line to type in is made once and never redrawn, so it keeps its text and the focus. */
function typingLine(send) {
  const field = h("input", {
    type: "text",
    maxlength: MAX_CHARACTERS,
    autocomplete: "off",
    enterkeyhint: "send",
    placeholder: "Say something",
    "aria-label": "Say something",
  });
  function submit(event) {
    event.preventDefault();
    if (field.value.trim() && send({ do: "say", text: field.value })) field.value = "";
  }
  return { field, form: h("form", { submit }, field, h("button.quiet", "Send")) };
}

/** Shows a line for a moment, to one whose chat is closed. */
function glimpse() {
  const node = h("p.glimpse", { role: "status" });
  let timer;
  function show(words) {
    node.replaceChildren(...words);
    clearTimeout(timer);
    timer = setTimeout(() => node.replaceChildren(), GLIMPSE_MS);
  }
  return { node, show };
}

/** Its `node`, a `label` that counts the unseen lines, the `glimpse` of the newest, where the focus should
 * `enter` it, and how to `draw` it. */
export function chatPanel(send) {
  const { field, form } = typingLine(send);
  const list = keepAtEnd(h(".remarks", { role: "log", tabindex: 0, "aria-label": "What players have said" }));
  const muted = h(".row");
  const drawMuted = region(muted);
  const muteAll = toggle("Mute everyone", preference("muteChat"), (on) => {
    prefer("muteChat", on);
    applyMuting();
  });
  const node = h("section.chat", { keydown }, h(".row", h("h2", "Chat"), muteAll), list, form, muted);
  const newestLine = glimpse();
  const badge = h("b.unread", { hidden: true });
  let unread = 0;
  let table;
  let newest = 0; // the `seq` of the last line in the list
  let refusals = 0;
  let inView = false;

  new IntersectionObserver((changes) => {
    inView = changes.at(-1).isIntersecting;
    if (inView) countUnread(0);
  }).observe(list);

  /** Whatever in the chat has the focus, what is typed goes into the line. */
  function keydown({ key, target, ctrlKey, metaKey }) {
    if (key === "Escape") target.blur();
    else if (/^\S$/u.test(key) && !ctrlKey && !metaKey) field.focus();
  }

  function countUnread(count) {
    unread = count;
    badge.hidden = !count;
    badge.replaceChildren(count > 9 ? "9+" : count, h("span.offscreen", " new"));
  }

  const isMuted = (name) => preference("muteChat") || mutedNames().includes(name);

  function muteButton(label, name, on) {
    return onceButton(label, name, () => {
      mute(name, on);
      applyMuting();
    });
  }

  function applyMuting() {
    for (const line of list.children) line.hidden = isMuted(line.dataset.name);
    drawMuted(mutedNames(), (names) =>
      names.map((name) => muteButton(["Unmute ", h("bdi", name)], name, false)),
    );
  }

  function add({ name, text }, isOwn, isLive) {
    const silence = !isOwn && muteButton("Mute", name, true);
    if (silence) silence.setAttribute("aria-label", `Mute ${name}`);
    const words = () => [h("b", h("bdi", name), ": "), h("bdi", text)];
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
    list.append(h(".remark", { "data-name": name, hidden: isMuted(name) }, h("p.grow", words()), silence));
    if (list.children.length > LINES_KEPT) list.firstChild.remove();
    if (atEnd || isOwn) list.scrollTop = list.scrollHeight;
    if (inView || isOwn || isMuted(name)) return;
    countUnread(unread + 1);
    if (isLive) newestLine.show(words());
  }

  function draw({ table: actual, chat, name, me, may, unsaid: [count, unsaid] }) {
    const isLive = actual === table; // a table's first lines were said before the visitor came
    if (!isLive) [table, newest] = [actual, 0];
    node.hidden = chat === null;
    form.hidden = me === null || !may.say;
    for (const remark of (chat ?? []).filter(({ seq }) => seq > newest)) {
      add(remark, remark.name === name, isLive);
      newest = remark.seq;
    }
    if (count > refusals) field.value = `${unsaid} ${field.value}`.trim();
    refusals = count;
  }

  applyMuting();
  // On a phone, a tap that is meant for reading should not bring up the keyboard.
  const enter = (toType) => (toType && !form.hidden ? field : list);
  return { node, label: ["Chat", badge], glimpse: newestLine.node, enter, draw };
}
