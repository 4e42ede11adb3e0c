// What a table's page must know again after a reload.

/** A made-up name for this browser, by which the gateway tells a player's devices apart. */
export function deviceName() {
  if (!localStorage.getItem("device"))
    localStorage.setItem("device", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  return localStorage.getItem("device");
}

/** What holds for this tab alone: "demo", or that its seat has "moved" elsewhere. */
export const tabNote = (name) => sessionStorage.getItem(name) === "true";
export const noteForTab = (name, on) => sessionStorage.setItem(name, on);

/** The table and the event from which its last round can be told again. */
export function lastSeen(table) {
  const marks = [sessionStorage, localStorage].map((storage) => JSON.parse(storage.getItem("seen")));
  return marks.find((mark) => mark && mark[0] === table) ?? null;
}

/** A player's mark outlasts the tab, so that they can be told how a round ended without them. */
export function markSeen(table, seq, isSeated) {
  for (const storage of isSeated ? [sessionStorage, localStorage] : [sessionStorage])
    storage.setItem("seen", JSON.stringify([table, seq]));
}
