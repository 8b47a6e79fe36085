// One subscription, over graphql-transport-ws.

import { endpoint, token } from "./session.js";

const PING_MS = 10_000;

/** Subscribes, and returns a function that stops. Any other end, even silence, calls `onClose`. */
export function subscribe(request, { onOpen, onResult, onClose }) {
  const socket = new WebSocket(endpoint.href.replace(/^http/, "ws"), "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  let isHeard = true;

  const pinging = setInterval(() => {
    if (!isHeard) return lose();
    isHeard = false;
    if (socket.readyState === WebSocket.OPEN) send({ type: "ping" });
  }, PING_MS);

  function end() {
    clearInterval(pinging);
    socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function lose() {
    end();
    onClose?.();
  }

  socket.onclose = lose;
  socket.onopen = () =>
    send({ type: "connection_init", payload: token() ? { token: token() } : {} });
  socket.onmessage = ({ data }) => {
    const { type, payload } = JSON.parse(data);
    isHeard = true;
    if (type === "connection_ack") {
      send({ type: "subscribe", id: "1", payload: request });
      onOpen?.();
    }
    if (type === "next") onResult(payload);
    if (type === "error") onResult({ errors: payload });
    if (type === "error" || type === "complete") lose();
  };
  return end;
}
