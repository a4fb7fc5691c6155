import { UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import { type Fetcher, lsRemote } from "./clone.js";
import type { GithubSource } from "./github.js";
import { inKey, passwordLogin } from "./login.js";

// Traces can hold headers and the environment. Git's settings can turn these three on too, and the variables win.
const TRACING = /^GIT_(TRACE|CURL_VERBOSE)/i;
const TRACING_OFF = { GIT_TRACE2: "0", GIT_TRACE2_EVENT: "0", GIT_TRACE2_PERF: "0" };

/** Lets git answer the source's own server, and no other, with `AIR_GITHUB_TOKEN`. */
async function logIn(outer: Workspace, { protocol, url }: GithubSource): Promise<Fetcher> {
  const token = outer.env.AIR_GITHUB_TOKEN?.trim();
  if (!token || protocol !== "https") return outer;
  if (/[\s\p{Cc}]/u.test(token)) {
    throw new UserError("TOKEN_INVALID", "AIR_GITHUB_TOKEN holds a space or a line break", {
      hint: "Set it to the token alone.",
    });
  }
  const untraced = Object.fromEntries(Object.entries(outer.env).filter(([name]) => !TRACING.test(name)));
  const workspace = { ...outer, env: { ...untraced, ...TRACING_OFF } };
  // Where git really goes, after the user's `insteadOf` rules.
  const { stdout: address } = await lsRemote(workspace, url, ["--get-url"]);
  if (!/^https?:/i.test(address) || !URL.canParse(address)) return workspace;

  const { origin, pathname } = new URL(address);
  const login = passwordLogin(origin, "x-access-token", token);
  // So that where the token goes does not hang on the versions of git and curl. The longest URL's rule wins.
  const noRedirects = ["http.followRedirects=false", `http.${inKey(origin + pathname)}.followRedirects=false`];
  const settings = [...login.settings, ...noRedirects];
  return { ...workspace, login: { ...login, settings, secrets: [...login.secrets, encodeURIComponent(token)] } };
}

function fetchHint({ protocol }: GithubSource, { login }: Fetcher, reason: string): string {
  if (protocol === "ssh") return "Check your network and ssh key, or fetch over https with --git-protocol https.";
  if (!login) return "Check the name and your network. For a private repository, set AIR_GITHUB_TOKEN.";
  return /: 30\d\b/.test(reason)
    ? "The server redirects, and AIR_GITHUB_TOKEN follows no redirect. If the repository has moved, use its new name."
    : "Check the name and your network, and that AIR_GITHUB_TOKEN may read this repository.";
}

/** Runs git work on a source with the operator's token, and words its failures for a catalog. */
export async function withGithub<T>(
  workspace: Workspace,
  source: GithubSource,
  work: (fetcher: Fetcher) => Promise<T>,
): Promise<T> {
  const fetcher = await logIn(workspace, source);
  try {
    return await work(fetcher);
  } catch (cause) {
    if (!(cause instanceof UserError)) throw cause;
    if (cause.code === "REF_NOT_FOUND" && source.remote.ref === undefined && !cause.cause) {
      throw new UserError(cause.code, cause.message, { hint: `Name a branch, as in ${source.name}@main.`, cause });
    }
    if (cause.code !== "FETCH_FAILED") throw cause;
    const reason = String(cause.cause);
    // AIR's callers try again when they see the first three words.
    const message = `Failed to clone ${source.name} from ${source.url}: ${reason}`;
    throw new UserError(cause.code, message, { hint: fetchHint(source, fetcher, reason), cause });
  }
}
