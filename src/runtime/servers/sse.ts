import type { Transport } from "./bridge.js";
import { type HostSide, parseLine } from "./host-side.js";
import { Problem } from "./problem.js";
import { call, isEventStream, isOk, type Remote, readEvents, refusal } from "./remote.js";

/** One stream brings all of the server's messages, and first the address to which ours are posted. */
export function sseTransport(remote: Remote, host: HostSide): Transport {
  let announce: (address: string) => void;
  const endpoint = new Promise<string>((resolve) => {
    announce = resolve;
  });
  let listen: () => void;
  // Not before the first message, so that a refusal reaches the host as the answer to it.
  const lost = new Promise<void>((resolve) => {
    listen = resolve;
  }).then(async () => {
    const response = await call(remote, { method: "GET", headers: { accept: "text/event-stream" } });
    if (!isEventStream(response)) throw refusal(response);
    await readEvents(response, {
      onEvent({ event = "message", data }) {
        if (event === "endpoint") announce(data);
        const line = event === "message" && parseLine(data);
        if (line) host.deliver(line);
      },
    });
    throw new Problem("the server closed the connection");
  });

  return {
    lost,
    async send({ text }) {
      listen();
      const response = await call(remote, { method: "POST", url: new URL(await endpoint, remote.url), body: text });
      if (!isOk(response)) throw refusal(response);
      response.resume();
    },
  };
}
