import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { unlessBroken } from "../../base/errors.js";
import { listFolder } from "../../base/files.js";
import { isLink } from "../../base/paths.js";

const MOST_LINKS = 40;

interface Trail {
  /** Every place that the system passes on the way, links included. Moving any of them breaks the path. */
  passed: string[];
  end: string;
}

/** Follows `path` as the system does; a relative one from `start`, which is real. Nothing on it need exist. */
export function trailOf(path: string, start = ""): Trail {
  const passed: string[] = [];
  let links = 0;
  function walk(from: string, text: string): string {
    const { root } = parse(text);
    let at = isAbsolute(text) ? root : from;
    for (const name of text.slice(root.length).replaceAll("/", sep).split(sep)) {
      at = join(at, name);
      passed.push(at);
      if (isLink(at) && links++ < MOST_LINKS) at = walk(dirname(at), readlinkSync(at));
    }
    return at;
  }
  return { end: walk(start, path), passed };
}

export interface Link extends Trail {
  path: string;
  text: string;
}

/** The links below a real folder. None is followed in search of more. */
export function linksBelow(folder: string): Link[] {
  return (unlessBroken(() => listFolder(folder)) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isSymbolicLink()) return entry.isDirectory() ? linksBelow(path) : [];
    const text = readlinkSync(path);
    return [{ path, text, ...trailOf(text, folder) }];
  });
}
