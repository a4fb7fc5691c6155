import { join, relative } from "node:path";
import { sha256 } from "../../base/hash.js";
import { realLocation } from "../../base/paths.js";
import { entriesAt, isRecord, listOf, sortedRecord, valueAt } from "../../base/records.js";
import { nameSome } from "../../base/text.js";
import type { Step } from "../host.js";
import type { HostPlaces, Scope, SettingsReader } from "../places.js";
import { hooks } from "./hooks.js";
import { CONFIG, configFolder, ownPath } from "./paths.js";

const REGISTRY = ownPath("hooks.json");
const WITHOUT_MATCHER = ["UserPromptSubmit", "Stop", "Interrupt"];
const HURRIED = ["SessionEnd", "Interrupt"];

/** One of kitbag's registrations, with the key and the hash under which Codex records the user's approval. */
interface Registered {
  id: string;
  key: string;
  hash: string;
}

const snakeCase = (event: string) => event.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/** Codex hashes a registration as it will run it: with its defaults and limits applied, and its keys sorted. */
function approvalHash(event: string, matcher: unknown, item: Record<string, unknown>): string {
  const [usual, longest] = HURRIED.includes(event) ? [1, 3] : [600, Number.POSITIVE_INFINITY];
  const timeout = Math.min(Math.max(Number(item.timeout ?? usual), 1), longest);
  const handler = sortedRecord(Object.entries({ async: false, ...item, timeout, commandWindows: undefined }));
  const identity = {
    event_name: snakeCase(event),
    hooks: [handler],
    matcher: WITHOUT_MATCHER.includes(event) ? undefined : matcher,
  };
  return `sha256:${sha256(JSON.stringify(identity))}`;
}

function registeredIn(file: string, read: SettingsReader, knownAs = file): Registered[] {
  return entriesAt(read(file), ["hooks"]).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(valueAt(group, ["hooks"])).flatMap((item, index) => {
        if (!isRecord(item) || typeof item.command !== "string") return [];
        const id = hooks.registry?.hookIdOf(item.command);
        if (id === undefined) return [];
        const key = `${knownAs}:${snakeCase(event)}:${groupIndex}:${index}`;
        return [{ id, key, hash: approvalHash(event, valueAt(group, ["matcher"]), item) }];
      }),
    ),
  );
}

const named = (registered: Registered[]) => nameSome([...new Set(registered.map(({ id }) => id))]);

/** A hook that the user has switched off in Codex has had its answer. */
function approvalSteps(registered: Registered[], places: HostPlaces, read: SettingsReader): Step[] {
  const states = valueAt(read(CONFIG.user(places)), ["hooks", "state"]);
  const pending = registered.filter(
    ({ key, hash }) => valueAt(states, [key, "trusted_hash"]) !== hash && valueAt(states, [key, "enabled"]) !== false,
  );
  if (pending.length === 0) return [];
  return [
    {
      message: `Codex skips these hooks until you trust each of them in Codex: ${named(pending)}`,
      hint: "Start `codex` and trust them when it asks, or under /hooks. In CI, pass --dangerously-bypass-hook-trust to `codex exec`.",
    },
  ];
}

export function hookSteps(scope: Scope, places: HostPlaces, read: SettingsReader): Step[] {
  if (scope === "global") {
    // Codex resolves the links in CODEX_HOME, but not those in HOME.
    const knownAs = places.env.CODEX_HOME ? join(realLocation(configFolder(places)), "hooks.json") : undefined;
    return approvalSteps(registeredIn(REGISTRY.user(places), read, knownAs), places, read);
  }
  // In a linked worktree, Codex reads the main working tree's file instead.
  const mainRoot = join(places.mainRepositoryRoot, relative(places.repositoryRoot, places.projectRoot));
  const wanted = registeredIn(join(places.projectRoot, REGISTRY.project), read);
  const seen = registeredIn(join(mainRoot, REGISTRY.project), read);
  const steps = approvalSteps(
    seen.filter(({ hash }) => wanted.some((other) => other.hash === hash)),
    places,
    read,
  );
  const unseen = wanted.filter(({ hash }) => !seen.some((other) => other.hash === hash));
  if (unseen.length === 0) return steps;
  return [
    {
      message: `In a linked worktree Codex takes its hooks from the main working tree, which lacks ${named(unseen)}`,
      hint: `Run \`kitbag prepare\` with the same hooks in ${mainRoot}.`,
    },
    ...steps,
  ];
}
