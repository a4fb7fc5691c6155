import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { findOnPath } from "../base/environment.js";
import { realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { nameSome, oneLine, shorten } from "../base/text.js";
import type { Step } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import type { Scope } from "../hosts/places.js";
import { settingsReader } from "../hosts/read-settings.js";
import { matches } from "../runtime/hooks/matcher.js";
import { joined } from "../runtime/hooks/reply.js";
import { problemOf } from "../runtime/hooks/spec.js";
import type { Firing } from "../runtime/hooks/trace.js";
import type { ExpectedHook } from "./expected-hooks.js";
import { couldNotTell, type Evidence, type Findings } from "./findings.js";
import { arrivalOf } from "./request.js";
import type { ProbedHook } from "./types.js";

const LONGEST_PROBLEM = 400;
/** The events whose context is meant for the model. */
const ADDS_CONTEXT = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"];

export interface HookEvidence extends Evidence {
  firings: Firing[];
  /** Whether the host ended its turn by itself. */
  finished: boolean;
  redact(text: string): string;
}

/** Whether the session did what should start the hook. Undefined where that is in doubt. */
function isDue({ event, matchers }: ExpectedHook, { call, finished, firings }: HookEvidence): boolean | undefined {
  const isFor = (value: string): boolean => matchers.some((matcher) => matches(matcher, value));
  if (event === "SessionStart") return isFor("startup");
  if (event === "UserPromptSubmit") return true;
  if (event === "Stop") return finished;
  if ((event !== "PreToolUse" && event !== "PostToolUse") || !isFor("Bash")) return false;
  if (call === "ran") return true;
  return firings.some((firing) => firing.event === "PreToolUse" && firing.denied) ? event === "PreToolUse" : undefined;
}

function firingsOf({ id, event, kind, path }: ExpectedHook, firings: Firing[]): Firing[] {
  const folder = kind === "own" ? undefined : realLocation(path);
  return firings.filter((firing) => firing.id === id && firing.event === event && firing.folder === folder);
}

function whyNotFired({ kind, scope }: ExpectedHook, { host, workspace, prepared }: Evidence): Step {
  const [step] = prepared[scope].stepsLeft("hooks");
  if (step) return step;
  const needed = kind === "own" ? "kitbag" : "node";
  if (!findOnPath(needed, workspace.env))
    return { message: `There is no \`${needed}\` on PATH`, hint: `Install it where ${host.name} finds it.` };
  const update = kind === "own" ? ", and that the `kitbag` on PATH is this one" : "";
  return {
    message: `${host.name} may have it turned off, or read hooks only where it starts`,
    hint: `Check ${host.name}'s hook settings${update}. Probe from the project's root, after ${prepared[scope].command}.`,
  };
}

function howToMend({ kind, scope, broken, lacksScript }: ExpectedHook, { prepared }: Evidence): string {
  const { command } = prepared[scope];
  if (kind === "foreign") return "Put the script right, or correct or remove the hook.";
  return broken && !lacksScript ? `Run ${command} to put it back.` : `Mend it at its source, and run ${command}.`;
}

function statusOf(hook: ExpectedHook, fired: Firing[], evidence: HookEvidence): ProbedHook["status"] {
  if (hook.kind === "foreign") return hook.broken ? "failed" : "not-traced";
  if (fired.length > 0) return fired.some(({ problem }) => problem) ? "failed" : "fired";
  const due = isDue(hook, evidence);
  if (hook.broken) return "failed";
  if (due === false) return "not-exercised";
  return due ? "not-fired" : "unknown";
}

function judgeHook(hook: ExpectedHook, evidence: HookEvidence): { item: ProbedHook; diagnostics: Diagnostic[] } {
  const { host, sent, firings, redact } = evidence;
  const { id, event, scope, kind, path, broken } = hook;
  const fired = firingsOf(hook, firings);
  const status = statusOf(hook, fired, evidence);
  const all = (key: "context" | "denied" | "problem"): string | undefined => joined(...fired.map((one) => one[key]));
  const [added, denied, problem] = [all("context"), all("denied"), all("problem")];
  const arrival = added && ADDS_CONTEXT.includes(event ?? "") ? arrivalOf(added, sent) : undefined;

  const diagnostics: Diagnostic[] = [];
  const name = kind === "foreign" ? `A ${event} hook in this file` : `Hook ${id}${event ? ` (${event})` : ""}`;
  if (status === "failed") {
    const said = problem && shorten(oneLine(redact(problem.replaceAll(problemOf(id, ""), "it "))), LONGEST_PROBLEM);
    const hint = howToMend(hook, evidence);
    const message = `${name} ${problem ? "failed" : "cannot run"}: ${broken ?? said}`;
    diagnostics.push(errorDiagnostic("PROBE_HOOK_FAILED", message, { hint, path }));
  }
  if (arrival?.status === "cut") {
    const hint = "Hosts cut a hook's text near 10,000 characters. Have it say less.";
    diagnostics.push(warning("PROBE_HOOK_TEXT_CUT", `${name} added text that ${host.name} cut short`, { hint, path }));
  }
  // What a hook adds to a call that is then refused need not arrive.
  if (arrival?.status === "absent" && (evidence.call === "ran" || !event?.endsWith("ToolUse"))) {
    const hint = `${host.name} may have given up waiting for it. Make it faster, or raise its timeout.`;
    diagnostics.push(
      errorDiagnostic("PROBE_HOOK_TEXT_LOST", `${name} added text that did not reach the model`, { hint, path }),
    );
  }
  const item = {
    id,
    event,
    status,
    bytes: arrival?.bytes ?? 0,
    scope,
    prepared: kind !== "foreign",
    added: added && redact(added),
    reached: arrival?.status,
    denied: denied && redact(denied),
  };
  return { item, diagnostics };
}

export function judgeHooks(evidence: HookEvidence, expected: ExpectedHook[]): Findings<ProbedHook> {
  const { workspace, host, probe, prepared, call } = evidence;
  const judged = expected.map((hook) => ({ hook, ...judgeHook(hook, evidence) }));
  const withStatus = (status: ProbedHook["status"]): ExpectedHook[] =>
    judged.flatMap(({ hook, item }) => (item.status === status ? [hook] : []));
  const named = (hooks: ExpectedHook[]): string => nameSome([...new Set(hooks.map(({ id }) => id))]);

  const silent = withStatus("not-fired").map((hook) => ({ hook, step: whyNotFired(hook, evidence) }));
  const notFired = [...groupBy(silent, ({ step }) => step.message).values()].map((group) => {
    const [{ step }] = group;
    const message = `These hooks did not fire: ${named(group.map(({ hook }) => hook))}. ${step.message}`;
    return errorDiagnostic("PROBE_HOOK_NOT_FIRED", message, { hint: step.hint });
  });
  // What the host still waits for keeps a hook from firing, whether or not this session would have started it.
  const scopesWith = (...statuses: ProbedHook["status"][]): Scope[] => [
    ...new Set(statuses.flatMap(withStatus).map(({ scope }) => scope)),
  ];
  const places = hostPlaces(workspace);
  const waiting = [
    ...scopesWith("not-exercised", "unknown", "not-traced").flatMap((scope) => prepared[scope].stepsLeft("hooks")),
    ...scopesWith("not-traced").flatMap(
      (scope) => probe.unapprovedHooks?.(scope, places, settingsReader(places, [])) ?? [],
    ),
  ]
    .filter(({ message }) => !silent.some(({ step }) => step.message === message))
    .map(({ message, hint }) => errorDiagnostic("HOST_NEEDS_TRUST", message, { hint }));
  const inDoubt = withStatus("unknown");
  const unknown = couldNotTell(
    `${host.name} ${call === "no-shell" ? "offered no shell" : "did not run the probe's `echo`"}, which these hooks wait for: ${named(inDoubt)}`,
    "Check that its permissions and its sandbox let it run `echo`.",
  );
  return {
    items: judged.map(({ item }) => item),
    diagnostics: [
      ...judged.flatMap(({ diagnostics }) => diagnostics),
      ...notFired,
      ...waiting,
      ...(inDoubt.length > 0 ? [unknown] : []),
    ],
  };
}
