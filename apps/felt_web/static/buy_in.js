// Choosing how many chips to bring from the bank.
import { ask } from "./dialogs.js";
import { number } from "./dom.js";

export const buyInSpan = ({ least, most }) => `The buy-in is ${number(least)} to ${number(most)}.`;

/** Calls `bring` with the amount, or with null to leave that to the room, unless the person backs out. */
export async function askChips(question, note, bring) {
  const typed = await ask({
    title: "Chips from the bank",
    question,
    note: `${note} Leave this empty to bring the usual amount.`,
    field: {
      required: false,
      inputmode: "numeric",
      autocomplete: "off",
      pattern: String.raw`\s*[1-9]([ ,]?\d){0,11}\s*`,
      title: "A whole number of chips, such as 500",
    },
    cancellable: true,
  });
  if (typed !== null) bring(Number(typed.replace(/\D/g, "")) || null);
}

/** For one whose chips do not reach the buy-in that they have asked for in `wish`. */
export function whatToDo(name, wish) {
  const smaller =
    wish?.form || wish?.buy_in ? "Choose a smaller buy-in" : "Choose a cheaper table in the lobby";
  return `${smaller}, or ask the host to give ${name} more chips.`;
}
