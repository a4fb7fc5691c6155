import { join, relative } from "node:path";
import { sha256 } from "../../base/hash.js";
import { sortedRecord, valueAt } from "../../base/records.js";
import { nameSome } from "../../base/text.js";
import { hookIdOf } from "../hook-command.js";
import { type RegisteredHook, registeredHooks } from "../hook-registry.js";
import type { Step } from "../host.js";
import type { HostPlaces, Scope, SettingsReader } from "../places.js";
import { CONFIG, knownFolder, ownPath } from "./paths.js";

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
function approvalHash({ event, matcher, item }: RegisteredHook): string {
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

const approvalKey = (file: string, { event, position }: RegisteredHook): string =>
  [file, snakeCase(event), ...position].join(":");

const savedAnswers = (places: HostPlaces, read: SettingsReader): unknown =>
  valueAt(read(CONFIG.user(places)), ["hooks", "state"]);

/** In a linked worktree, Codex takes its hooks from the project's folder in the main working tree. */
function mainRoot({ mainRepositoryRoot, repositoryRoot, projectRoot }: HostPlaces): string {
  return join(mainRepositoryRoot, relative(repositoryRoot, projectRoot));
}

/** The file that Codex reads, by the path under which it records approvals. */
function registryFile(scope: Scope, places: HostPlaces): string {
  return scope === "global" ? join(knownFolder(places), "hooks.json") : join(mainRoot(places), REGISTRY.project);
}

function registeredIn(file: string, read: SettingsReader, knownAs = file): Registered[] {
  return registeredHooks(read(file)).flatMap((hook) => {
    const id = hookIdOf(hook.command ?? "");
    return id === undefined ? [] : [{ id, key: approvalKey(knownAs, hook), hash: approvalHash(hook) }];
  });
}

const named = (registered: Registered[]) => nameSome([...new Set(registered.map(({ id }) => id))]);

/** A hook that the user has switched off in Codex has had its answer. */
function approvalSteps(registered: Registered[], places: HostPlaces, read: SettingsReader): Step[] {
  const states = savedAnswers(places, read);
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
  const file = registryFile(scope, places);
  if (scope === "global") return approvalSteps(registeredIn(REGISTRY.user(places), read, file), places, read);
  const wanted = registeredIn(join(places.projectRoot, REGISTRY.project), read);
  const seen = registeredIn(file, read);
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
      hint: `Run \`kitbag prepare\` with the same hooks in ${mainRoot(places)}.`,
    },
    ...steps,
  ];
}

/** The user's own hooks that were never answered for, since kitbag knows Codex's hash of its own registrations alone. */
export function unapprovedHooks(scope: Scope, places: HostPlaces, read: SettingsReader): Step[] {
  const file = registryFile(scope, places);
  const answers = savedAnswers(places, read);
  const waiting = registeredHooks(read(file)).filter(
    (hook) => hook.command !== undefined && !hookIdOf(hook.command) && !valueAt(answers, [approvalKey(file, hook)]),
  );
  if (waiting.length === 0) return [];
  const events = nameSome([...new Set(waiting.map(({ event }) => event))]);
  const message = `Codex skips the ${events} hooks in ${file} until you trust each of them in Codex`;
  return [{ message, hint: "Start `codex` and trust them when it asks, or under /hooks." }];
}
