import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { parseJsonc } from "../base/jsonc.js";
import { ancestors } from "../base/paths.js";
import { valueAt } from "../base/records.js";
import { versionIn } from "../hosts/versions.js";

/** Within this many minor releases of the tested one, the shape of the requests decides. */
const MINOR_REACH = 20;

export function isUnderstood(version: string, tested: string): boolean {
  const [[major, minor = 0] = [], [testedMajor, testedMinor = 0] = []] = [version, tested].map((one) =>
    one.split(".").map(Number),
  );
  return major === testedMajor && Math.abs(minor - testedMinor) <= MINOR_REACH;
}

/** From the npm package that the program is part of, since some hosts take seconds to say. */
export function installedVersion(program: string, packageName: string | undefined): string | undefined {
  for (const folder of ancestors(dirname(realpathSync(program)))) {
    const file = join(folder, "package.json");
    const manifest = unlessBroken(() => parseJsonc(readTextIfExists(file) ?? "", file));
    if (packageName && valueAt(manifest, ["name"]) === packageName)
      return versionIn(String(valueAt(manifest, ["version"])));
  }
  return undefined;
}
