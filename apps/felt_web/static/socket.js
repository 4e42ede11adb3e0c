// The WebSocket to the gateway, which comes back by itself, and asks for a locked room's code.
import { showMessage } from "./dialogs.js";
import { banner } from "./dom.js";
import { askCode, roomCode, settleCode } from "./identity.js";

const LAST_RETRY_MS = 3000;
const PULSE = "{}"; // which the gateway sends after two seconds with nothing to say
const MOST_SILENT_SECONDS = 7;
const UNREADABLE = [1008, 1009]; // codes with which the gateway closes on a message that it cannot take
const NONSENSE = { show: "error", code: "no_such_table", message: "This link leads nowhere in the room." };

/** `opening()` gives each connection's first message. `receive` gets each state. */
export function connect(opening, receive) {
  let socket;
  let retryMs = 200;
  let watchdog;

  function open() {
    const own = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/ws`);
    let hasHeard = false;
    let silentSeconds = 0;
    socket = own;
    // A browser takes minutes to give up on a link that has gone dead, as when a phone leaves the Wi-Fi.
    // Ticks are counted, since a page that was busy or asleep has not been listening.
    watchdog = setInterval(() => {
      const expectsWord = hasHeard || own.readyState === WebSocket.CONNECTING;
      if (!expectsWord || ++silentSeconds < MOST_SILENT_SECONDS) return;
      banner("The room is out of reach.");
      reopen();
    }, 1000);
    own.onopen = () => own.send(JSON.stringify({ ...opening(), code: roomCode() }));
    own.onmessage = ({ data }) => {
      silentSeconds = 0;
      if (data === PULSE) return null;
      const state = JSON.parse(data);
      retryMs = 200;
      hasHeard = true;
      banner(state.trouble);
      if (state.code === "bad_code") return unlock();
      if (state.show !== "error" && !state.trouble) settleCode(true);
      return receive(state);
    };
    own.onclose = ({ code }) => {
      clearInterval(watchdog);
      // The first message is made from the address, so sending it again would be of no use.
      if (!hasHeard && UNREADABLE.includes(code)) return receive(NONSENSE);
      banner("The room is out of reach.");
      setTimeout(() => socket === own && open(), retryMs);
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
      return null;
    };
  }

  function close() {
    clearInterval(watchdog);
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function reopen() {
    close();
    open();
  }

  async function unlock() {
    const problem = roomCode() ? "That is not the code. Ask the host for it." : "The host has it.";
    close();
    settleCode(false);
    if (!roomCode()) await askCode(problem);
    open();
  }

  /** Returns whether there was a connection to send it on. */
  function send(message) {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(message));
    return isOpen;
  }

  open();
  return {
    send,
    reopen,
    close,
  };
}

/** For a page that only looks on. It tries again after an error, unless that is a refusal for `page` to show. */
export function follow(opening, receive, page) {
  const gateway = connect(opening, (state) => {
    if (state.show !== "error") return receive(state);
    if (page && ![null, "busy"].includes(state.code)) {
      gateway.close();
      return showMessage(page, state.message);
    }
    banner(state.message);
    return setTimeout(gateway.reopen, LAST_RETRY_MS);
  });
  return gateway;
}

/** Resolves to the gateway's first answer. */
export function askOnce(opening) {
  return new Promise((resolve) => {
    const gateway = connect(opening, (state) => {
      gateway.close();
      resolve(state);
    });
  });
}
