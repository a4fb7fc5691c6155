import type { Diagnostic } from "../base/diagnostics.js";
import type { Delivery } from "./delivery.js";

/** Which check speaks for each thing that `prepare` would say. All the rest is about drift. */
const TOPICS: Readonly<Record<string, string[]>> = {
  settings: [
    "SETTING_IGNORED",
    "LISTING_ID_UNKNOWN",
    "NO_CATALOG",
    "ROOT_NOT_FOUND",
    "ID_UNKNOWN",
    "ID_AMBIGUOUS",
    "ID_CLASH",
  ],
  hosts: ["HOST_GAP", "HOST_UNSUPPORTED", "HIDDEN_SKILL_WITHHELD"],
  trust: ["HELD_BACK", "HOST_NEEDS_TRUST", "TRUST_NEEDED_TO_LOAD"],
  bodies: ["BODY_MISSING", "HOOK_INVALID"],
  skills: ["SKILL_NOT_PORTABLE", "GATES_BYPASSED", "HIDDEN_SKILL_SHOWN", "REFERENCES_NOT_COPIED"],
  shadows: [
    "SKILL_SHADOWED",
    "SKILL_REPEATED",
    "HOOK_SHADOWED",
    "SERVER_SHADOWED",
    "HOST_PICKS_OTHER",
    "OWN_NAME_TAKEN",
  ],
  commands: ["KITBAG_NOT_ON_PATH", "GIT_MISSING"],
  variables: ["VARIABLE_UNSET", "VARIABLE_NOT_FILLED"],
  listing: ["LISTED_IN_PLACE"],
};

const topicOf = ({ code }: Diagnostic): string =>
  Object.keys(TOPICS).find((topic) => TOPICS[topic]?.includes(code)) ?? "drift";

export function saidAbout(topic: string, deliveries: Delivery[]): Diagnostic[] {
  return deliveries.flatMap(
    ({ inference }) => inference?.rehearsal.said.filter((said) => topicOf(said) === topic) ?? [],
  );
}
