// Dialogs, and the page that holds only a message.
import { h } from "./dom.js";

/** It is removed when it closes. */
export function openDialog(title, content) {
  const dialog = h("dialog", { close: () => dialog.remove(), "aria-label": title }, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const cancelButton = () =>
  h("button", { type: "button", click: ({ target }) => target.closest("dialog").close() }, "Cancel");

/** Resolves to what was typed, or to null if the person backs out. */
export function ask({ title, question, note, field, cancellable }) {
  return new Promise((resolve) => {
    const input = h("input", { id: "answer", required: true, autofocus: true, ...field });
    function submit(event) {
      event.preventDefault();
      if (input.required && !input.value.trim()) return;
      resolve(input.value.trim());
      dialog.close();
    }
    const dialog = openDialog(
      title,
      h(
        "form",
        { submit },
        h("label", { for: "answer" }, question),
        h("p.muted", note),
        input,
        h("button.primary", "Continue"),
        cancellable && cancelButton(),
      ),
    );
    dialog.addEventListener("close", () => resolve(null));
    input.select();
  });
}

export function showMessage(page, message, ...actions) {
  document.body.classList.remove("at-table");
  page.className = "message";
  page.replaceChildren(
    h("h1", message),
    h(".row", actions, h(`a.button.${actions.length ? "" : "primary"}`, { href: "/" }, "Back to the lobby")),
  );
}
