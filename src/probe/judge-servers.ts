import { asWarning, type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import type { ExpectedServer, Trials } from "./expected-servers.js";
import { couldNotTell, type Evidence, type Findings } from "./findings.js";
import { modelKeysIn } from "./model-keys.js";
import { toolsShown } from "./script.js";
import { usesProxy } from "./session.js";
import { ownerOf } from "./tool-owner.js";
import type { ProbedServer } from "./types.js";

async function whyMissing(
  evidence: Evidence,
  server: ExpectedServer,
  trials: Trials,
): Promise<{ isSure: boolean; diagnostic: Diagnostic }> {
  const { workspace, host, prepared } = evidence;
  const { id, scope, entries } = server;
  const path = entries[0]?.file;
  const missing = (cause: string, hint: string) => ({
    isSure: true,
    diagnostic: errorDiagnostic("PROBE_SERVER_MISSING", `The model got no tool of MCP server ${id}. ${cause}`, {
      hint,
      path,
    }),
  });
  if (entries.length === 0)
    return missing("Its entry is gone or turned off", `Turn it on in ${host.name}, or run ${prepared[scope].command}.`);

  const found = await trials.of(id);
  const outcome = `Tried by itself, it ${found?.reason?.replace(`MCP server ${id} in ${path} `, "")}`;
  const isRemote = entries[0]?.connection?.type !== "stdio";
  const key = modelKeysIn(workspace.env).find((name) => JSON.stringify(entries[0]?.connection ?? "").includes(name));
  const unsure = (lack: string) => ({
    isSure: false,
    diagnostic: couldNotTell(
      `the model got no tool of MCP server ${id}, but a probe has ${lack}. ${outcome}`,
      `Look at it in a session of ${host.name}.`,
    ),
  });
  if (found?.status === "unavailable" && key) return unsure(`only a placeholder for its ${key}`);
  if (found?.status === "unavailable")
    return missing(
      outcome,
      isRemote ? "Check its address and headers." : "Run its command by hand, to see what it says.",
    );
  const [step] = prepared[scope].stepsLeft("servers");
  if (step && !evidence.probe.startsUnapprovedServers) return missing(step.message, step.hint);
  if (found?.status !== "available" || (isRemote && usesProxy(workspace.env)))
    return unsure("neither your sign-ins nor your proxy");
  return missing(outcome, `It may have no tools, start too slowly for ${host.name}, or be excluded by its settings.`);
}

export async function judgeServers(
  evidence: Evidence,
  expected: ExpectedServer[],
  trials: Trials,
): Promise<Findings<ProbedServer>> {
  const { probe, prepared, turns } = evidence;
  const ids = expected.map(({ id }) => id);
  const shown = toolsShown(probe, turns).map((tool) => ({ ...tool, ...ownerOf(probe, ids, tool.name) }));

  const judged = await Promise.all(
    expected.map(async (server) => {
      const { id, scope } = server;
      const tools = shown.filter((tool) => tool.id === id);
      const declared = tools.filter(({ deferred }) => !deferred);
      const fault = tools.length === 0 ? await whyMissing(evidence, server, trials) : undefined;
      const item: ProbedServer = {
        id,
        status: fault ? (fault.isSure ? "missing" : "unknown") : declared.length > 0 ? "offered" : "deferred",
        bytes: declared.reduce((sum, { bytes }) => sum + bytes, 0),
        scope,
        prepared: server.prepared,
        tools: tools.flatMap(({ tool }) => tool ?? []),
      };
      const isNeeded = server.prepared || scope === "project";
      return { item, diagnostics: fault ? [isNeeded ? fault.diagnostic : asWarning(fault.diagnostic)] : [] };
    }),
  );
  const unapproved = probe.startsUnapprovedServers ? prepared.project.stepsLeft("servers") : [];
  return {
    items: judged.map(({ item }) => item),
    diagnostics: [
      ...judged.flatMap(({ diagnostics }) => diagnostics),
      ...unapproved.map(({ message, hint }) => warning("HOST_NEEDS_TRUST", message, { hint })),
    ],
  };
}
