import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** Listens on loopback until the test ends, and gives the server's origin. */
export async function serve(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export const passwordOf = ({ headers }) =>
  headers.authorization && Buffer.from(headers.authorization.slice(6), "base64").toString().split(":")[1];

export function demandLogin(response, text = "") {
  response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"', "Content-Type": "text/plain" }).end(text);
}

/** Answers with `git http-backend`, from the repositories that `box.repository("github/…")` made. */
export function answerWithGit(box, request, response) {
  const { pathname, search } = new URL(request.url, "http://127.0.0.1");
  const backend = spawn("git", ["http-backend"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      ...box.env,
      GIT_PROJECT_ROOT: join(box.root, "github"),
      GIT_HTTP_EXPORT_ALL: "1",
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      GIT_PROTOCOL: request.headers["git-protocol"],
    },
  });
  request.pipe(backend.stdin).on("error", () => request.resume());
  const chunks = [];
  backend.stdout.on("data", (chunk) => chunks.push(chunk));
  backend.on("close", () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.toString("latin1", 0, end).split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
}

/** Sends both of GitHub's addresses to `base`, with the user's own git settings, so that no test reaches GitHub. */
export function rewriteGithub(box, base) {
  for (const address of ["https://github.com/", "git@github.com:"]) {
    box.git(box.home, "config", "--global", "--add", `url.${base}/.insteadOf`, address);
  }
}

/** The files of a catalog with these skills, and with `more` files. */
export function catalogOf(ids, more = {}) {
  const index = Object.fromEntries(ids.map((id) => [id, { description: `Use for ${id}.`, path: id }]));
  const bodies = ids.map((id) => [
    `skills/${id}/SKILL.md`,
    `---\nname: ${id}\ndescription: Use for ${id}.\n---\n${id}\n`,
  ]);
  return { "skills/skills.json": JSON.stringify(index), ...Object.fromEntries(bodies), ...more };
}

export const manifest = (fields) => JSON.stringify({ name: "team", ...fields });
