// Node's reading calls, told to the witnesses. biome.json holds all that `prepare` runs to these.
import { witnessed, witnessedLocation } from "./witness.js";

// A default import would bring the bundler's conversion of modules into every hook.
const fs = process.getBuiltinModule("node:fs");

type Read = "existsSync" | "lstatSync" | "readdirSync" | "readFileSync" | "readlinkSync" | "statSync";

function told<Name extends Read>(name: Name): (typeof fs)[Name] {
  return ((path: string, options: never) =>
    (fs[name] as (...args: unknown[]) => unknown)(witnessed(path), options)) as (typeof fs)[Name];
}

export const existsSync = /* @__PURE__ */ told("existsSync");
export const lstatSync = /* @__PURE__ */ told("lstatSync");
export const readdirSync = /* @__PURE__ */ told("readdirSync");
export const readFileSync = /* @__PURE__ */ told("readFileSync");
export const readlinkSync = /* @__PURE__ */ told("readlinkSync");
export const statSync = /* @__PURE__ */ told("statSync");

/** Throws if the path leads nowhere. */
export function realPath(path: string): string {
  return witnessedLocation(path, fs.realpathSync.native(witnessed(path)));
}
