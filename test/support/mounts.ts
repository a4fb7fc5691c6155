import { spawnSync } from "node:child_process";
import { findOnPath } from "../../src/base/environment.js";
import { run } from "./sandbox.js";

export const unshare = findOnPath("unshare", process.env);
/** Lets a command mount while it stays the same user, as in a host's sandbox. The mounts go when it ends. */
export const OWN_MOUNTS = ["--user", "--map-current-user", "--keep-caps", "--mount"];
export const canMount = unshare !== undefined && spawnSync(unshare, [...OWN_MOUNTS, "true"]).status === 0;

export function withReadOnlyHome({ cwd, env }, ...args) {
  const script = 'mount --bind -o ro "$HOME" "$HOME" && exec "$@"';
  const options = { cwd, env: { ...env, PATH: `${env.PATH}:/usr/bin:/bin` } };
  return run(unshare, [...OWN_MOUNTS, "sh", "-c", script, "sh", process.execPath, ...args], options);
}
