// One subscription, over graphql-transport-ws.

import { endpoint, token } from "./session.js";

const PING_MS = 4_000;

/**
 * Subscribes, and returns a function that stops. Any other end, even silence, calls `onClose` with
 * the reason, or with nothing if the subscription was refused or is complete.
 */
export function subscribe(request, { authorization, onOpen, onResult, onClose }) {
  const socket = new WebSocket(endpoint.href.replace(/^http/, "ws"), "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  let isHeard = true;

  const pinging = setInterval(() => {
    if (!isHeard) return lose("The server is silent.");
    isHeard = false;
    if (socket.readyState === WebSocket.OPEN) send({ type: "ping" });
  }, PING_MS);

  function end() {
    clearInterval(pinging);
    socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function lose(reason) {
    end();
    onClose(reason);
  }

  const own = token() ? { token: token() } : {};
  const payload = authorization ? { Authorization: authorization } : own;
  socket.onclose = ({ reason }) => lose(reason || "The connection was lost.");
  socket.onopen = () => send({ type: "connection_init", payload });
  socket.onmessage = ({ data }) => {
    const { type, payload } = JSON.parse(data);
    isHeard = true;
    if (type === "connection_ack") {
      send({ type: "subscribe", id: "1", payload: request });
      onOpen();
    }
    if (type === "next") onResult(payload);
    if (type === "error") onResult({ errors: payload });
    if (type === "error" || type === "complete") lose();
  };
  return end;
}
