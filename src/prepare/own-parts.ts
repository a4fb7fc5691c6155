// What kitbag delivers of its own, so that a host which is started the ordinary way reaches the whole library.
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { SETTINGS } from "../config/schema.js";
import type { Settings } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import { ownHook } from "../hosts/own-hook.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { Selection } from "./selection.js";

/** Of the gateway, the hook and the server alike. */
export const { id: OWN_ID, source: OWN_SOURCE } = ownHook();

export interface OwnParts {
  gateway: boolean;
  hook: boolean;
  serverFor: Host[];
  allowRules: Settings["gateway.allowRules"];
}

/** The settings of a target's own file over the defaults, as a project's output must not depend on the operator's. */
export function targetSettings({ declared }: Workspace, global = false) {
  const values = global ? declared.operator : declared.project;
  return <Key extends keyof Settings>(key: Key): Settings[Key] => values[key] ?? SETTINGS[key].default;
}

export function hostsWithServer({ declared, folders, project }: Workspace, global: boolean): Host[] {
  const named = (global ? declared.operator : declared.project)["gateway.mcp"];
  if (!named) return HOSTS.filter(({ allowRules }) => allowRules.needsServer);
  return hostsNamed(named, global ? folders.settingsFile : project.settingsFile);
}

/** Each gives way to anything else that has its name. */
export function ownParts(
  workspace: Workspace,
  { skills, untrusted, hooks, servers }: Pick<Selection, "skills" | "untrusted" | "hooks" | "servers">,
  global = false,
): { own: OwnParts; diagnostics: Diagnostic[] } {
  const setting = targetSettings(workspace, global);
  const diagnostics: Diagnostic[] = [];
  function isFree(what: string, key: keyof Settings, holder: string | undefined): boolean {
    if (holder === undefined) return true;
    const message = `${holder} has the name ${OWN_ID}, so kitbag's own ${what} is not delivered`;
    diagnostics.push(warning("OWN_NAME_TAKEN", message, { hint: `Rename it, or turn ${key} off.` }));
    return false;
  }
  const hasName = ({ id, declaredName }: LibrarySkill): boolean => id === OWN_ID || declaredName === OWN_ID;
  const skill = [...skills, ...untrusted].find(hasName)?.qualifiedId;
  const [hook, server] = [hooks, servers].map((parts) => parts.find(({ id }) => id === OWN_ID)?.source);
  const serverFor = hostsWithServer(workspace, global);
  const own = {
    gateway: setting("gateway.skill") && isFree("gateway skill", "gateway.skill", skill),
    hook: setting("hooks.enabled") && isFree("hook", "hooks.enabled", hook),
    // Another server of that name is most likely kitbag's, as someone set it up.
    serverFor: server === undefined ? serverFor : [],
    allowRules: setting("gateway.allowRules"),
  };
  return { own, diagnostics };
}
