// What the release that wrote the files said of them. Every later one must say the same, but for its wording.
import { expect } from "vitest";

/** Each command, with the keys whose values are kitbag's own words, or depend on the time or a default. */
const VIEWS = {
  packages: [],
  "packages --global": [],
  "packages --prune --dry-run": [],
  resolve: [],
  "show release": [],
  "show kitbag-guide": [],
  "show sign-tags": [],
  journal: ["nativeUse"],
  history: [],
  "stow --undo --dry-run": [],
  "workflow list": [],
  "workflow status": ["wants", "reason", "hint", "next", "notes"],
  "workflow review list": ["gate", "roundsLeft"],
  "workflow stats --all": ["since", "workingMs", "waitingMs", "slowest"],
  "verify --fresh": ["reason"],
  "frontend review": ["reason"],
  "artifact list": [],
  trust: ["summary"],
};

export async function readViews(kitbag) {
  const views = {};
  for (const line of Object.keys(VIEWS)) {
    // `trust` cannot vouch for another release's launcher. It comes last, since a new one changes the tree.
    if (line === "trust") await kitbag("prepare --frozen");
    const { diagnostics, ...view } = await kitbag(line);
    expect(
      diagnostics.filter(({ severity }) => severity !== "info"),
      line,
    ).toEqual([]);
    views[line] = view;
  }
  return views;
}

/** A record keeps its views whole, so that a key which proves unsteady is a change here, and not to the record. */
export const steadyPartOf = (views) =>
  Object.fromEntries(Object.entries(views).map(([line, view]) => [line, without(VIEWS[line], view)]));

export const without = (keys, value) =>
  JSON.parse(JSON.stringify(value, (key, one) => (keys.includes(key) ? undefined : one)));
