import { stripVTControlCharacters } from "node:util";
import { UserError } from "../base/errors.js";
import { entriesAt } from "../base/records.js";
import { byteSize, count, oneLine } from "../base/text.js";
import type { Host } from "../hosts/host.js";
import { settingsReader } from "../hosts/read-settings.js";
import { totalOf } from "../hosts/tokens.js";
import { redactor } from "../secrets/redactor.js";
import type { AgentHost } from "./agent-host.js";
import type { AgentReply } from "./agent-types.js";
import type { HeadlessEnding } from "./headless.js";

export const MAX_REPLY_BYTES = 1024 * 1024;
const QUOTED_CHARACTERS = 600;
const NO_LOGIN =
  /(^|\s)401\s|unauthori[sz]ed|authentication|not logged in|\/login|(no|invalid|missing|incorrect) (x-)?api.key|missing environment variable/i;

export interface Asked extends AgentHost {
  timeoutSeconds: number;
}

export function aborted({ name }: Host): UserError {
  return new UserError("AGENT_ABORTED", `${name} was stopped before it replied`);
}

const KEY_NAME = /key|token|secret|password|authorization/i;
const VARIABLE_NAME = /^[A-Z]+(_[A-Z\d]+)+$/;

function keysIn(settings: unknown): [name: string, value: string][] {
  return entriesAt(settings, []).flatMap(([name, value]): [string, string][] => {
    if (typeof value !== "string") return keysIn(value);
    return KEY_NAME.test(name) && !VARIABLE_NAME.test(value) ? [[name, value.replace(/^Bearer /, "")]] : [];
  });
}

/** Redacted before it is cut, or half a secret would go unrecognised. */
function quoted(said: string, { headless, places, profile }: Asked): string {
  const files = [headless.providerFile(places), ...(profile ? [profile.file] : [])];
  const keys = files.map(settingsReader(places, [])).flatMap(keysIn);
  const line = oneLine(redactor([...Object.entries(places.env), ...keys])(stripVTControlCharacters(said)));
  if (line === "") return "";
  return `: ${line.length > QUOTED_CHARACTERS ? `…${line.slice(-QUOTED_CHARACTERS)}` : line}`;
}

/** The reply, or the error that says why there is none. */
export function replyOf(ending: HeadlessEnding, asked: Asked): AgentReply {
  const { host, headless, timeoutSeconds } = asked;
  const { name, program } = host;
  const { text: raw, fault, tokens, imagesDropped } = headless.outcome(ending.stdout);
  const said = fault || ending.stderr;
  if (ending.stopped) {
    const message = `${name} did not reply within ${count(timeoutSeconds, "second")}${quoted(said, asked)}`;
    throw new UserError("AGENT_TIMEOUT", message, { hint: "Allow it more time, or ask for less at once." });
  }
  if (imagesDropped) {
    throw new UserError("AGENT_IMAGES_UNSENT", `${name} would not send the images${quoted(imagesDropped, asked)}`, {
      hint: "Change that, or choose another host, or in agent.models a model that takes images.",
    });
  }
  if (ending.code !== 0 || fault !== undefined) {
    if (NO_LOGIN.test(said)) {
      const message = `${name} is not logged in, or its login was refused${quoted(said, asked)}`;
      throw new UserError("AGENT_NOT_LOGGED_IN", message, { hint: headless.loginHint });
    }
    const how = ending.code === 0 ? "" : ` (${ending.signal ?? `exit code ${ending.code}`})`;
    throw new UserError("AGENT_FAILED", `${name} failed${how}${quoted(said, asked)}`, {
      hint: `Check that \`${program}\` answers by itself, and that it is up to date.`,
    });
  }
  const text = raw?.trim() ?? "";
  // Output that ends in the reply has lost only what came before it, unless nothing else is left.
  if (Buffer.byteLength(text) > MAX_REPLY_BYTES || (ending.cut && (raw === undefined || raw === ending.stdout))) {
    throw new UserError("AGENT_REPLY_TOO_LARGE", `${name}'s reply is over the limit of ${byteSize(MAX_REPLY_BYTES)}`, {
      hint: "Ask for less at once.",
    });
  }
  // Behind a provider that reports no usage, a host says 0.
  if (text !== "") return tokens && totalOf(tokens) > 0 ? { text, tokens } : { text };
  throw new UserError("AGENT_REPLY_EMPTY", `${name} gave an empty reply${quoted(said, asked)}`, {
    hint: "Try again, or choose another host or model.",
  });
}
