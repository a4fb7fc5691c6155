import { join } from "node:path";
import { entriesAt, stringsAt, valueAt } from "../../base/records.js";
import { nameSome } from "../../base/text.js";
import type { Arrivals, Step } from "../host.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { settingIn } from "../steps.js";
import { configFolder } from "./paths.js";
import { servers } from "./servers.js";

const userSettings = (places: HostPlaces) => join(configFolder(places), "settings.json");

/** Strongest first. Approvals are saved at the repository's root, wherever below it the session started. */
function projectSettings({ projectRoot, repositoryRoot }: HostPlaces): string[] {
  const local = [...new Set([repositoryRoot, projectRoot])].map((root) => join(root, ".claude/settings.local.json"));
  return [...local, join(projectRoot, ".claude/settings.json")];
}

function savedAnswers(places: HostPlaces, read: SettingsReader): unknown[] {
  const state = read(servers.file.user(places));
  return [places.projectRoot, places.repositoryRoot, places.mainRepositoryRoot].map((root) =>
    valueAt(state, ["projects", root]),
  );
}

function trustsProject(places: HostPlaces, read: SettingsReader): boolean {
  return savedAnswers(places, read).some((entry) => valueAt(entry, ["hasTrustDialogAccepted"]) === true);
}

/** Servers of .mcp.json that the user has neither approved nor declined. */
function pendingServers(places: HostPlaces, read: SettingsReader): string[] {
  const saved = savedAnswers(places, read);
  const [project, user] = [projectSettings(places).map(read), read(userSettings(places))];
  // A project cannot approve its own servers until its folder is trusted.
  const approving = trustsProject(places, read) ? [...project, ...saved, user] : [user];
  if (settingIn(approving, ["enableAllProjectMcpServers"]) === true) return [];
  const answered = [
    ...approving.flatMap((settings) => stringsAt(settings, ["enabledMcpjsonServers"])),
    ...[...project, ...saved, user].flatMap((settings) => stringsAt(settings, ["disabledMcpjsonServers"])),
  ];
  return entriesAt(read(join(places.projectRoot, servers.file.project)), [servers.key])
    .map(([name]) => name)
    .filter((name) => !answered.includes(name));
}

export function stepsLeft(arrivals: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  const steps: Step[] = [];
  const inProject = arrivals.scope === "project";
  const pending = inProject && arrivals.servers ? pendingServers(places, read) : [];
  if (pending.length > 0) {
    steps.push({
      message: `Claude Code waits for your approval of these MCP servers: ${nameSome(pending)}`,
      hint: "Start `claude` here and approve them when it asks. `claude -p` starts them without asking.",
    });
  }
  if (inProject && arrivals.allowRules && !trustsProject(places, read)) {
    steps.push({
      message: "Claude Code ignores this project's allow rules until you trust the folder in Claude Code",
      hint: "Start `claude` here once and accept its trust dialog. Rules from `kitbag prepare --global` need none.",
    });
  }
  const files = [...(inProject ? projectSettings(places) : []), userSettings(places)];
  if (arrivals.hooks && settingIn(files.map(read), ["disableAllHooks"]) === true) {
    steps.push({
      message: "Claude Code runs no hooks, because its settings turn them off",
      hint: `Remove disableAllHooks from ${files.join(" or ")}.`,
    });
  }
  return steps;
}
