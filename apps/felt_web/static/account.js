// The visitor's name and chips, in the top bar, and choosing a name that the room will take.
import { openDialog } from "./dialogs.js";
import { figure, h, number, region, signed, toast } from "./dom.js";
import { askName, currentName, settleName, whoAmI } from "./identity.js";
import { deviceButton } from "./sharing.js";
import { askOnce } from "./socket.js";

const isAboutTheName = ({ code, message }) =>
  ["bad_key", "banned"].includes(code) || (code === "bad_request" && message.startsWith("name:"));

/** Resolves to whether the visitor has a new name. */
export async function chooseName(problem, suggestion) {
  const name = await askName(problem, suggestion);
  if (!name) return false;
  const answer = await askOnce(() => ({ do: "account", ...whoAmI() }));
  if (isAboutTheName(answer)) {
    settleName(false);
    return chooseName(answer.message.replace(/^name: a/, "A"), name);
  }
  // Failing an answer, the name holds for this tab until a table takes it.
  if (answer.show === "account") settleName(true);
  else toast(`The name could not be checked. ${answer.message}`);
  return true;
}

/** `renamed` is called when the visitor has chosen another name. */
export function accountButton(renamed) {
  const node = h("div");
  const redraw = region(node);
  let me;

  async function rename() {
    if (!(await chooseName())) return;
    draw();
    renamed();
  }

  function showAccount() {
    const then = (next) => () => {
      dialog.close();
      next();
    };
    const dialog = openDialog(
      "Your account",
      h(
        ".sheet",
        h("h2", h("bdi", currentName())),
        me && h("dl.figures", figure("Chips", number(me.chips)), figure("Latest evening", signed(me.won))),
        h("a.button", { href: "/hands" }, "My hands"),
        h("div", { click: () => dialog.close() }, deviceButton()),
        h("button", { click: then(rename) }, "Play under another name"),
        h("button.quiet", { click: () => dialog.close() }, "Close"),
      ),
    );
  }

  /** `account` is the bank's word on the visitor, if it has come. */
  function draw(account) {
    me = account;
    redraw([currentName(), me], ([name]) =>
      h(
        "button.quiet.account",
        { click: name ? showAccount : rename, "data-id": "account" },
        name ? h("bdi", me?.name ?? name) : "Choose a name",
        me && h("b", number(me.chips), h("span.offscreen", " chips")),
      ),
    );
  }

  return { node, draw };
}
