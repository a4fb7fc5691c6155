import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { ancestors } from "../base/paths.js";
import { stringsAt } from "../base/records.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { HOSTS, hostPlaces } from "../hosts/hosts.js";
import { settingsReader } from "../hosts/read-settings.js";

/**
 * An allow rule covers a command with any flags, and `--trust` and `--config` would let a model trust a clone's files
 * unasked. So a reading command refuses them in the session of a host that has such a rule. The variables still work:
 * no rule covers a command that sets one.
 */
export function refuseUnaskedTrust(options: WorkspaceOptions): void {
  const workspace = openWorkspace(options);
  const places = hostPlaces(workspace);
  const read = settingsReader(places, []);
  for (const { name, sessionVariable, allowRules } of HOSTS) {
    const { list } = allowRules;
    if (!list || !sessionVariable || !workspace.env[sessionVariable]) continue;
    const files = [
      list.file.user(places),
      ...ancestors(workspace.cwd).map((folder) => join(folder, list.file.project)),
    ];
    if (!files.some((file) => stringsAt(read(file), list.at).some((rule) => list.forShell.includes(rule)))) continue;
    throw new UserError(
      "FLAG_NEEDS_APPROVAL",
      `${name} runs this command unasked, so it takes no --trust or --config`,
      {
        hint: "If the user wants that, put KITBAG_TRUST=1 or AIR_CONFIG=<file> before the command, which they can approve.",
      },
    );
  }
}
