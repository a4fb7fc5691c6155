import { UserError } from "../base/errors.js";
import type { RemoteSource } from "./catalog.js";

const PREFIX = /^github:\/\//i;

function splitRef(text: string, at: number): [string, string | undefined] {
  return at > 0 ? [text.slice(0, at), text.slice(at + 1)] : [text, undefined];
}

/** Reads `github://owner/repo[@ref][/path]`, or the older form with `@ref` last. Anything else gives undefined. */
export function parseGithubUri(uri: string): { remote: RemoteSource; path?: string } | undefined {
  if (!PREFIX.test(uri)) return undefined;
  // The URI is not quoted: someone may have put a token into it.
  const invalid = (problem: string) =>
    new UserError("GITHUB_URI_INVALID", `Not a valid github:// URI: ${problem}`, {
      hint: "Write github://owner/repo[@ref][/path], or github://owner/repo/path@ref for a ref with a slash.",
    });

  const [owner = "", second = "", ...segments] = uri.replace(PREFIX, "").split("/");
  const rest = segments.join("/");
  const [repository, firstRef] = splitRef(second, second.indexOf("@"));
  const [path, lastRef] = splitRef(rest, rest.lastIndexOf("@"));
  const ref = firstRef ?? lastRef;
  if ([owner, repository].some((part) => part === "" || part === "."))
    throw invalid("it needs an owner and a repository");
  if (firstRef !== undefined && lastRef !== undefined)
    throw invalid("it has a ref on both the repository and the path");
  if (ref === "") throw invalid('the ref after "@" is empty');
  if (ref?.startsWith("-")) throw invalid('the ref starts with "-"');
  for (const [name, part = ""] of Object.entries({ owner, repository, ref, path })) {
    if (!/^[\w./-]*$/.test(part)) throw invalid(`the ${name} may hold only letters, digits and . _ - /`);
    if (part.includes("..")) throw invalid(`the ${name} may not hold ".."`);
  }
  const below = segmentsOf(path).join("/");
  return { remote: { owner, repository, ...(ref && { ref }) }, ...(below && { path: below }) };
}

function segmentsOf(path: string): string[] {
  return path.split("/").filter((segment) => segment !== "" && segment !== ".");
}
