// The WebSocket to the gateway, which comes back by itself.
import { banner } from "./dom.js";

const LAST_RETRY_MS = 3000;

/** `opening()` gives each connection's first message. `receive` gets each state, and a way to start again. */
export function connect(opening, receive) {
  let socket;
  let retryMs = 200;

  function open() {
    const own = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/ws`);
    socket = own;
    own.onopen = () => own.send(JSON.stringify(opening()));
    own.onmessage = ({ data }) => {
      const state = JSON.parse(data);
      retryMs = 200;
      banner(state.trouble);
      receive(state);
    };
    own.onclose = () => {
      banner("The room is out of reach.");
      setTimeout(() => socket === own && open(), retryMs);
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    };
  }

  open();
  return {
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
    reopen() {
      socket.onclose = socket.onmessage = null;
      socket.close();
      open();
    },
  };
}
