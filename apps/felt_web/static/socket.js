// The WebSocket to the gateway, which comes back by itself, and asks for a locked room's code.
import { banner } from "./dom.js";
import { askCode, roomCode, settleCode } from "./identity.js";

const LAST_RETRY_MS = 3000;

/** `opening()` gives each connection's first message. `receive` gets each state. */
export function connect(opening, receive) {
  let socket;
  let retryMs = 200;

  function open() {
    const own = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/ws`);
    socket = own;
    own.onopen = () => own.send(JSON.stringify({ ...opening(), code: roomCode() }));
    own.onmessage = ({ data }) => {
      const state = JSON.parse(data);
      retryMs = 200;
      banner(state.trouble);
      if (state.code === "bad_code") return unlock();
      if (state.show !== "error" && !state.trouble) settleCode(true);
      return receive(state);
    };
    own.onclose = () => {
      banner("The room is out of reach.");
      setTimeout(() => socket === own && open(), retryMs);
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    };
  }

  function close() {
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

/** For a page that only looks on: an error is a banner, and the page tries again. */
export function follow(page, receive) {
  const opening = () => ({ do: page });
  const gateway = connect(opening, (state) => {
    if (state.show !== "error") return receive(state);
    banner(state.message);
    return setTimeout(gateway.reopen, LAST_RETRY_MS);
  });
  return gateway;
}
