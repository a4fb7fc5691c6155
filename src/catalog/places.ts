import { join, resolve } from "node:path";
import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { escapes } from "./boundary.js";
import type { CatalogInput, GitProtocol, RemoteSource } from "./catalog.js";
import { parseGithubUri } from "./github-uri.js";
import { LOCAL_SCOPE } from "./ids.js";
import type { Position } from "./json-file.js";

/** A file or folder of a catalog, with what it passes on to the paths that are written in it. */
export interface Place {
  path: string;
  remote?: RemoteSource;
  boundary?: string;
  protocol?: GitProtocol;
}

/** Where a path is written. Finding the line takes time, so it is asked for only when there is a fault. */
export type Where = () => Position | undefined;

export function scopeOf(remote: RemoteSource | undefined): string {
  return remote ? `${remote.owner}/${remote.repository}` : LOCAL_SCOPE;
}

function parseUri(written: string, where: Where): ReturnType<typeof parseGithubUri> {
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(written)?.[1];
  if (scheme === undefined) return undefined;
  if (scheme.toLowerCase() !== "github") {
    throw new UserError("SCHEME_UNSUPPORTED", `A catalog cannot be read from ${scheme}://`, {
      ...where(),
      hint: "Write a path, or github://owner/repo[@ref][/path].",
    });
  }
  try {
    return parseGithubUri(written);
  } catch (error) {
    const { code, message, hint } = toDiagnostic(error);
    throw new UserError(code, message, { ...where(), hint });
  }
}

export interface Places {
  /** Where a path or URI leads from the folder `from`. A remote that the caller left out has no path. */
  find(written: string, from: Place, where: Where): Promise<Place | { path?: undefined; remote: RemoteSource }>;
  /** Whether `path` may be read; if not, that is reported. `subject` starts the message. */
  admits(place: Place, subject: string, where: Where): boolean;
}

export function placesOf(locate: CatalogInput["locate"], diagnostics: Diagnostic[]): Places {
  const folders = new Map<string, string | undefined>();

  async function folderOf(remote: RemoteSource, protocol: GitProtocol | undefined): Promise<string | undefined> {
    const key = JSON.stringify([remote.owner, remote.repository, remote.ref]);
    if (!folders.has(key)) folders.set(key, await locate(remote, protocol));
    return folders.get(key);
  }

  return {
    async find(written, from, where) {
      if (written.includes("\0")) {
        throw new UserError("PATH_INVALID", "A path holds a NUL character", { ...where(), hint: "Remove it." });
      }
      const uri = parseUri(written, where);
      // An absolute path is normalised too: `link/..` leads the system to one place, and `join` to another.
      if (!uri) return { ...from, path: resolve(from.path, written) };
      const { remote } = uri;
      const folder = await folderOf(remote, from.protocol);
      if (folder === undefined) return { remote };
      const path = join(folder, uri.path ?? "");
      if (!statIfExists(path)) {
        throw new UserError("REMOTE_PATH_MISSING", `${written} names a path that ${scopeOf(remote)} does not have`, {
          ...where(),
          hint: "Check the path and the ref. If the path is new, run kitbag update.",
        });
      }
      return { path, remote, boundary: realLocation(folder), protocol: from.protocol };
    },

    admits({ path, boundary, remote }, subject, where) {
      if (!escapes(boundary, path)) return true;
      const whose = remote ? `the files of ${scopeOf(remote)}` : "the repository's files";
      diagnostics.push(
        errorDiagnostic("PATH_OUTSIDE", `${subject} leads outside ${whose}, so it was not read`, {
          ...(where() ?? { path }),
          hint: remote ? "Ask its authors to keep it in their repository." : "Move it into the repository.",
        }),
      );
      return false;
    },
  };
}
