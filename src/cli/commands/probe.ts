import { groupBy } from "../../base/records.js";
import { byteSize, count, nameSome } from "../../base/text.js";
import { probeHost } from "../../probe/probe-host.js";
import type { ProbedHook, ProbedSkill, ProbeReport } from "../../probe/types.js";
import type { Handler } from "../command.js";
import { trustPrompt } from "../confirm.js";
import { shownFrom } from "../describe/path.js";
import { fatalInterruption } from "../interruption.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

const MOST_OF_ONE_STATUS = 20;
const VERDICTS: Record<ProbeReport["verdict"], Line> = {
  passed: "Passed.",
  failed: [{ colour: "red", text: "Failed." }],
  unknown: [{ colour: "yellow", text: "Could not tell." }],
};

const words = (status: string): string => status.replace("-", " ");
const size = (bytes: number): string => (bytes > 0 ? byteSize(bytes) : "-");
const total = (items: { bytes: number }[]): number => items.reduce((sum, { bytes }) => sum + bytes, 0);

function skillRows(skills: ProbedSkill[], shown: (path: string) => string): string[][] {
  return [...groupBy(skills, ({ status }) => status)].flatMap(([status, group]) => {
    const rest = group.slice(MOST_OF_ONE_STATUS);
    return [
      ...group.slice(0, MOST_OF_ONE_STATUS).map(({ id, bytes, path }) => [id, words(status), size(bytes), shown(path)]),
      ...(rest.length > 0
        ? [[`…and ${rest.length} more`, words(status), size(total(rest)), "--json lists them all"]]
        : []),
    ];
  });
}

function effectOf({ added = "", reached, denied }: ProbedHook): string {
  if (denied) return `(denied) ${denied}`;
  return reached === "cut" || reached === "absent" ? `(${reached}) ${added}` : added;
}

function describeProbe(report: ProbeReport, cwd: string): Line[] {
  const { host, version, verdict, request, skills, otherSkills, onDemand, hooks, servers, context } = report;
  if (!request) return [VERDICTS[verdict]];
  const shown = (path: string): string => shownFrom(cwd, path);
  const section = (heading: string[], rows: string[][], prose = false): Line[] =>
    rows.length > 0 ? ["", ...table(heading, rows, { prose })] : [];
  const others = `${count(otherSkills.length, "more skill")} from elsewhere (${size(total(otherSkills))})`;
  return [
    `${host} ${version} sent ${byteSize(request.bytes)} in its first request${request.model ? ` to ${request.model}` : ""}.`,
    ...section(["SKILL", "ARRIVED", "SIZE", "FROM"], skillRows(skills, shown)),
    ...(otherSkills.length > 0 ? [`It also lists ${others}: ${nameSome(otherSkills.map(({ id }) => id))}.`] : []),
    ...(onDemand > 0 ? [`On demand, and so not listed: ${count(onDemand, "skill")}.`] : []),
    ...section(
      ["HOOK", "EVENT", "RAN", "SIZE", "ADDED"],
      hooks.map((hook) => [shown(hook.id), hook.event ?? "", words(hook.status), size(hook.bytes), effectOf(hook)]),
      true,
    ),
    ...section(
      ["MCP SERVER", "ARRIVED", "SIZE", "TOOLS"],
      servers.map(({ id, status, bytes, tools }) => [id, status, size(bytes), nameSome(tools)]),
    ),
    ...section(
      ["CONTEXT FILE", "ARRIVED", "SIZE"],
      context.map(({ path, status, bytes }) => [shown(path), status, size(bytes)]),
    ),
    "",
    VERDICTS[verdict],
  ];
}

export const probe: Handler<{ prompt?: string; timeout?: number }> = async (invocation) => {
  const { workspace, flags } = invocation;
  const [host = ""] = invocation.args;
  const report = await probeHost({
    ...workspace,
    host,
    prompt: flags.prompt,
    timeoutSeconds: flags.timeout,
    signal: fatalInterruption(invocation.terminal),
    confirmTrust: flags.json ? undefined : trustPrompt(invocation),
  });
  const text = describeProbe(report, workspace.cwd ?? ".");
  return { json: report, text, failed: report.verdict !== "passed" };
};
