// Hosts for `openAgent` to find in a sandbox. Both kinds change the sandbox itself, so its `kitbag`, `json` and
// `options` then reach them. They end with the test.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import { onTestFinished } from "vitest";
import { PREAMBLE } from "../../src/launch/agent.js";
import { startStandIn } from "../../src/probe/stand-in.js";
import { hostCommand, standingFor } from "./hosts/pinned.js";
import { requestText } from "./hosts/scripts.js";
import { CHECKOUT } from "./sandbox.js";
import { writeTree } from "./tree.js";

export const AGENT_HOSTS = ["claude", "codex", "pi"];

const putOnPath = (box, id, command) => writeTree(box.bin, { [id]: standingFor(command) });

/** As a user would set each host up for a provider of their own. */
const SET_UPS = {
  claude: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "stand-in-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  codex: (url, settings) => ({
    env: { MOCK_KEY: "stand-in-key" },
    files: {
      ".codex/config.toml": stringify({
        model: "gpt-5.5",
        model_provider: "stand-in",
        check_for_update_on_startup: false,
        allow_login_shell: false,
        analytics: { enabled: false },
        features: { plugins: false },
        model_providers: {
          "stand-in": { name: "stand-in", base_url: `${url}/v1`, env_key: "MOCK_KEY", wire_api: "responses" },
        },
        ...settings,
      }),
    },
  }),
  pi: (baseUrl, settings) => ({
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    files: {
      ".pi/agent/settings.json": JSON.stringify({ defaultProvider: "stand-in", defaultModel: "model", ...settings }),
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          "stand-in": {
            baseUrl,
            api: "anthropic-messages",
            apiKey: "stand-in-key",
            models: [{ id: "model", input: ["text", "image"] }],
          },
        },
      }),
    },
  }),
};

/** Puts the pinned host on the sandbox's PATH, with the provider at `url`. `settings` go in Codex's or Pi's own file. */
export function installHost(box, id, url, settings = {}) {
  const { env, files = {} } = SET_UPS[id](url, settings);
  writeTree(box.home, files);
  // Codex warns when TMPDIR is above HOME.
  writeTree(box.root, { "tmp/": "" });
  Object.assign(box.env, { TMPDIR: join(box.root, "tmp") }, env);
  putOnPath(box, id, hostCommand(id));
}

/** The bytes of each image in a request to the stand-in, in order. */
export function imagesIn({ body }) {
  const blocks = (body.messages ?? body.input).flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const encoded = blocks.flatMap(({ source, image_url }) => source?.data ?? image_url?.split(",")[1] ?? []);
  return encoded.map((data) => Buffer.from(data, "base64"));
}

/**
 * The real host against the stand-in model. `script` gets each request, with its strings as `text` and the
 * bytes of its `images`, and gives a string or any reply of the stand-in's. It gives `{ fail: true }` for a provider's error.
 *
 *     const { requests } = await realHost(box, "codex", ({ text }) => (text.includes("a.md") ? "A" : "other"));
 *
 * It overwrites the host's user settings, so call it after any run of a driver of hosts.ts in the same home.
 */
export async function realHost(box, id, script, settings = {}) {
  const failure = new Error("A scripted failure");
  const standIn = await startStandIn(async (request) => {
    const reply = await script({ ...request, text: requestText(request), images: imagesIn(request) });
    if (reply.fail) throw failure;
    return typeof reply === "string" ? { text: reply } : reply;
  });
  onTestFinished(() => standIn.close().catch((error) => error === failure || Promise.reject(error)));
  installHost(box, id, standIn.url, settings);
  return { requests: standIn.requests };
}

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

const OUTPUTS = {
  claude: (result) => lines({ type: "result", is_error: false, result }),
  codex: (text) => lines({ type: "item.completed", item: { type: "agent_message", text } }, { type: "turn.completed" }),
  pi: (text) => `${text}\n`,
};

function accessIn(args) {
  const words = args.join(" ");
  if (/,write\b|workspace-write/i.test(words)) return "write";
  return /read,grep/i.test(words) || (/read-only/.test(words) && !/shell_tool/.test(words)) ? "read" : "none";
}

/** Claude Code gets images in a message on its input, and the others as files that their arguments name. */
function messageIn({ input, args, cwd }) {
  if (args.includes("--input-format")) {
    const { content } = JSON.parse(input).message;
    const images = content.flatMap(({ source }) => (source ? [Buffer.from(source.data, "base64")] : []));
    return { prompt: content.at(-1).text.slice(PREAMBLE.length), images };
  }
  const paths = args.flatMap((arg) => /^(?:--image=|@)(.+)/.exec(arg)?.[1] ?? []);
  return { prompt: input.slice(PREAMBLE.length), images: paths.map((path) => readFileSync(resolve(cwd, path))) };
}

/** For a fake host's script: it never replies. */
export const hang = () => Promise.race([]);

/**
 * A program in the place of the host `id`, at the cost of one Node start. `script` runs in the test, gets
 * `{ prompt, images, access, cwd, args, env, pid }`, may be async, and gives the reply's text, `{ fail: "message" }`,
 * `hang()`, or the program's own `{ stdout, stderr, code }`. A list in its place is a reply for each call in turn.
 *
 *     const { calls } = await fakeHost(box, ({ prompt }) => (prompt.includes("b.md") ? { fail: "Overloaded" } : "Fine"));
 */
export async function fakeHost(box, script, id = "claude") {
  const [calls, sockets, failures] = [[], [], []];
  async function answer(socket) {
    const [line] = await once(createInterface({ input: socket }), "line");
    const { input, ...rest } = JSON.parse(line);
    const call = { ...rest, ...messageIn({ input, ...rest }), access: accessIn(rest.args) };
    const turn = calls.push(call) - 1;
    const reply = await (Array.isArray(script) ? (script[turn] ?? { fail: "No reply is left" }) : script(call));
    if (typeof reply === "string") return { stdout: OUTPUTS[id](reply) };
    return reply.fail ? { stderr: reply.fail, code: 1 } : reply;
  }
  const server = createServer(async (socket) => {
    // A host that is ended resets its connection.
    sockets.push(socket.on("error", () => socket.destroy()));
    const output = await answer(socket).catch((error) => {
      if (!socket.destroyed) failures.push(error);
      return { stderr: "The fake host's script failed", code: 1 };
    });
    socket.end(JSON.stringify(output));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
    if (failures.length > 0) throw failures[0];
  });
  putOnPath(box, id, [process.execPath, join(CHECKOUT, "test/support/fake-host.cjs"), `${server.address().port}`]);
  return { calls };
}
