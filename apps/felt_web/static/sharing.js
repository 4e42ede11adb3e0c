// Links to give away, and the one that carries a player to another device.
import { ask, openDialog } from "./dialogs.js";
import { h, svg, toast } from "./dom.js";
import { roomCode, whoAmI } from "./identity.js";
import { askOnce } from "./socket.js";

const OTHER_DEVICE = {
  title: "Continue on another device",
  label: "Your link",
  effect: "Open this link there, and your seat and your hand go with you.",
  warning: "Whoever has this link has your chips, so keep it to yourself.",
};
const INVITATION = {
  title: "Invite friends",
  label: "The table’s link",
  effect: "Send them this link, and it brings them here.",
  warning: "Whoever has this link can watch, and take a free seat.",
};

/** Over plain HTTP on a LAN there is no clipboard API, but the old command still works. */
function copy(field) {
  field.focus();
  field.select();
  return document.execCommand("copy");
}

export function shareButton(path, label = "Copy link") {
  function click({ currentTarget }) {
    const link = location.origin + path + (roomCode() ? `#code=${encodeURIComponent(roomCode())}` : "");
    const field = h("input.unseen", { value: link, readonly: true, "aria-label": "Link" });
    document.body.append(field);
    toast(copy(field) ? `Copied ${link}` : `The link is ${link}`);
    field.remove();
    currentTarget.focus();
  }
  return h("button.quiet", { click }, label);
}

function qrCode(rows) {
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index} ${y + 0.5}h${run.length}`),
  );
  const size = rows.length + 4;
  return svg(
    "svg",
    { class: "qr", viewBox: `-2 -2 ${size} ${size}`, role: "img", "aria-label": "The link as a QR code" },
    svg("path", { d: runs.join("") }),
  );
}

function showLink({ link, qr, only_here }, { title, label, effect, warning }) {
  const field = h("input", { value: link, readonly: true, "aria-label": label });
  const how = qr ? "In a terminal: " : "This room has no page of its own, so the link is for a terminal: ";
  const dialog = openDialog(
    title,
    h(
      ".sheet",
      h("h2", title),
      h("p.muted", effect),
      only_here && h("p", "This link works on this machine only."),
      qr && qrCode(qr),
      field,
      h("small.muted", `${warning} ${how}`, h("code", "felt play 'LINK'")),
      h(
        ".row",
        h(
          "button.primary.grow",
          { click: ({ target }) => copy(field) && target.replaceChildren("Copied"), autofocus: true },
          "Copy",
        ),
        h("button", { click: () => dialog.close() }, "Close"),
      ),
    ),
  );
}

/** A gateway in a container cannot see the address of the machine that it runs on. */
async function askAddress(request, words) {
  const address = await ask({
    title: words.title,
    question: "What is this machine’s address on your network?",
    note: "Such as 192.168.1.5. The host can set advertise to it, and then nobody is asked.",
    field: { maxlength: 253, autocomplete: "off", autocapitalize: "none", spellcheck: "false" },
    cancellable: true,
  });
  if (address) fetchLink({ ...request, address }, words);
}

async function fetchLink(request, words) {
  const state = await askOnce(() => ({ do: "link", ...request }));
  if (state.show === "address") return askAddress(request, words);
  return state.show === "link" ? showLink(state, words) : toast(state.message);
}

export function deviceButton() {
  const click = () => fetchLink(whoAmI(), OTHER_DEVICE);
  return h("button.quiet", { click, "data-id": "device", "data-once": true }, OTHER_DEVICE.title);
}

export const showInvitation = (table) => fetchLink({ table }, INVITATION);
