import { stripVTControlCharacters } from "node:util";
import { type Diagnostic, errorDiagnostic, info } from "../base/diagnostics.js";
import { count, oneLine, shorten } from "../base/text.js";
import { HOST_VERSIONS } from "../hosts/versions.js";
import { couldNotTell } from "./findings.js";
import type { Prepared } from "./prepared.js";
import type { Session, Subject } from "./session.js";

const LONGEST_QUOTE = 400;
const QUOTED_LINES = 6;

export interface Circumstances {
  prepared: Prepared[];
  timeoutSeconds: number;
  signal?: AbortSignal;
  redact(text: string): string;
}

/** What kept the session from running its course. Without a transcript, there is always an error. */
export function sessionFaults({ host }: Subject, session: Session, circumstances: Circumstances): Diagnostic[] {
  const { prepared, timeoutSeconds, signal, redact } = circumstances;
  const { version, versionOutput, ending, transcript, firings } = session;
  const { tested, leastNode } = HOST_VERSIONS[host.id] ?? {};
  const quoted = (output = ""): string => {
    const lines = redact(stripVTControlCharacters(output)).trim().split("\n").slice(-QUOTED_LINES);
    return lines[0] ? `. It said: ${shorten(oneLine(lines.join(" ")), LONGEST_QUOTE)}` : "";
  };
  const checkIt = `Check that \`${host.program}\` starts by itself${leastNode ? `; it needs Node ${leastNode}` : ""}.`;

  if (signal?.aborted) return [couldNotTell("the probe was interrupted")];
  if (!version) return [couldNotTell(`${host.name} did not give its version${quoted(versionOutput)}`, checkIt)];
  if (!ending) {
    const clause = `${host.name} ${version} is too far from ${tested}, which kitbag knows, so it was not started`;
    return [couldNotTell(clause, `Update kitbag or ${host.name}, whichever is the older.`)];
  }
  if (ending.stopped) {
    const stop = firings.find(({ event, denied }) => event === "Stop" && denied);
    const cause = stop ? `. Hook ${stop.id} kept sending it back` : "";
    return [
      couldNotTell(`${host.name} had not ended after ${count(timeoutSeconds, "second")}${cause}`, "Raise --timeout."),
    ];
  }

  const end = `${host.name} ended with ${ending.signal ?? `exit code ${ending.code}`}`;
  const said = quoted(ending.stderr || ending.stdout);
  if (!transcript) {
    const refusal = firings.find(({ event, denied }) => event === "UserPromptSubmit" && denied);
    if (refusal)
      return [
        couldNotTell(`hook ${refusal.id} refused the prompt${quoted(refusal.denied)}`, "Give another with --prompt."),
      ];
    const steps = prepared.flatMap(({ isForHost, stepsLeft }) => (isForHost ? stepsLeft("skills") : []));
    return [
      ...steps.map(({ message, hint }) => errorDiagnostic("HOST_NEEDS_TRUST", message, { hint })),
      couldNotTell(`${end}, and began no session with the stand-in model${said}`, checkIt),
    ];
  }
  if (transcript.call === "unanswered")
    return [couldNotTell(`${end} before it answered the tool call${said}`, checkIt)];
  if (ending.code !== 0) return [couldNotTell(end + said, checkIt)];
  return version === tested ? [] : [info("PROBE_VERSION_UNTESTED", `kitbag is tested with ${host.name} ${tested}`)];
}
