// What the release that wrote the files said of them. Every later one must say the same, but for its wording.
import { expect } from "vitest";

/** Each command, with the keys whose values are kitbag's own words, or depend on the time. */
const VIEWS = {
  trust: ["summary"],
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
  "workflow review list": ["gate"],
  "workflow stats --all": ["since", "workingMs", "waitingMs", "slowest"],
  "verify --fresh": ["reason"],
  "frontend review": ["reason"],
  "artifact list": [],
};

export async function readViews(kitbag) {
  const views = {};
  for (const [line, unsteady] of Object.entries(VIEWS)) {
    const printed = await kitbag(line);
    expect(
      printed.diagnostics.filter(({ severity }) => severity !== "info"),
      line,
    ).toEqual([]);
    const steady = (key, value) => (key === "diagnostics" || unsteady.includes(key) ? undefined : value);
    views[line] = JSON.parse(JSON.stringify(printed, steady));
  }
  return views;
}
