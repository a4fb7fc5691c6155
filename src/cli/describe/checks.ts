import { count, nameSome } from "../../base/text.js";
import { linesAsSeen } from "../../verify/output.js";
import type { CheckOutcome, VerifyEvent, VerifyResult } from "../../verify/types.js";
import { table } from "../table.js";
import type { Line, Terminal } from "../terminal.js";

/** A log is often an agent's context, so it gets few lines. */
const TICK_MS = { terminal: 200, log: 30_000 };

const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(1)} s`;

/** Names each check as it starts, and then shows its time and its latest line. */
export function checksProgress(terminal: Terminal): { onEvent(event: VerifyEvent): void; stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  let recent = "";
  const stop = (): void => clearInterval(timer);
  function onEvent(event: VerifyEvent): void {
    if (event.type === "output") recent = (recent + event.text.slice(-1000)).slice(-1000);
    else if (event.type === "waiting") terminal.tell([event.message]);
    else if (event.type === "finished") {
      stop();
      if (event.result.reason) terminal.tell([[{ colour: "red", text: `${event.result.id} ${event.result.reason}` }]]);
    } else {
      const [{ id, command }, start] = [event.check, performance.now()];
      recent = "";
      if (event.againFor)
        terminal.tell([
          `${id} runs again, since it ran while these were written and put back: ${nameSome(event.againFor)}`,
        ]);
      terminal.tell([[{ colour: "dim", text: `[${event.number}/${event.total}] ` }, `${id}: ${command}`]]);
      const tick = (): void =>
        terminal.progress(`${id} ${seconds(performance.now() - start)} ${linesAsSeen(recent.trimEnd()).at(-1)}`);
      timer = setInterval(tick, TICK_MS[terminal.interactive ? "terminal" : "log"]);
    }
  }
  return { onEvent, stop };
}

export function describeCommands(checks: Pick<CheckOutcome, "id" | "command">[]): Line[] {
  return checks.map(({ id, command }) => ["  ", { colour: "bold", text: id }, `: ${command}`]);
}

function describeFailure({ id, output, log }: CheckOutcome): Line[] {
  if (!output) return [];
  const more: Line[] = log && output.includes("…") ? [[{ colour: "dim", text: `More is in ${log}` }]] : [];
  return [[{ colour: "bold", text: `Output of ${id}:` }], output.replace(/^/gm, "  "), ...more, ""];
}

const EVIDENCE = {
  final: "",
  changed: " That is evidence for a workflow's test gate alone; `kitbag verify` runs all.",
  named: " A run with --check is no evidence; `kitbag verify` runs all.",
};

export function describeChecks({ status, scope, path, folder, checks, omitted }: VerifyResult): Line[] {
  if (status === "no-checks") return [];
  const left = omitted.length > 0 ? [`Not chosen: ${omitted.join(", ")}.`] : [];
  if (status === "planned") {
    const origin = path ? `from ${path}` : `discovered in ${folder}`;
    return [`Would run ${count(checks.length, "check")} ${origin}:`, ...describeCommands(checks), ...left];
  }
  const rows = checks.map((check) => [
    check.id,
    check.status,
    check.status === "not-run" ? "" : seconds(check.durationMs),
  ]);
  return [
    ...checks.flatMap(describeFailure),
    ...table(["CHECK", "RESULT", "TIME"], rows),
    ...left,
    ...(status === "passed" ? [`${count(checks.length, "check")} passed.${EVIDENCE[scope]}`] : []),
  ];
}
