import { spawnSync } from "node:child_process";
import { findOnPath } from "../../src/base/environment.js";
import { run } from "./sandbox.js";

export const unshare = findOnPath("unshare", process.env);
export const canMount = unshare !== undefined && spawnSync(unshare, ["-Urm", "true"]).status === 0;

/** Runs Node as a host's sandbox would, as the same user. The mount goes when its namespace ends. */
export function withReadOnlyHome({ cwd, env }, ...args) {
  const script = 'mount --bind -o ro "$HOME" "$HOME" && exec "$@"';
  const options = { cwd, env: { ...env, PATH: `${env.PATH}:/usr/bin:/bin` } };
  const namespace = ["--user", "--map-current-user", "--keep-caps", "--mount"];
  return run(unshare, [...namespace, "sh", "-c", script, "sh", process.execPath, ...args], options);
}
