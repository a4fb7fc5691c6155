// Node's reading calls, told to the witnesses. biome.json holds all that `prepare` runs to these.
import fs from "node:fs";
import { witnessed, witnesses } from "./witness.js";

type Read = "existsSync" | "lstatSync" | "readdirSync" | "readFileSync" | "readlinkSync" | "statSync";

function told<Name extends Read>(name: Name): (typeof fs)[Name] {
  return ((path: string, options: never) =>
    (fs[name] as (...args: unknown[]) => unknown)(witnessed(path), options)) as (typeof fs)[Name];
}

export const existsSync = told("existsSync");
export const lstatSync = told("lstatSync");
export const readdirSync = told("readdirSync");
export const readFileSync = told("readFileSync");
export const readlinkSync = told("readlinkSync");
export const statSync = told("statSync");

/** Throws if the path leads nowhere. */
export function realPath(path: string): string {
  const real = fs.realpathSync.native(witnessed(path));
  for (const witness of witnesses) witness.location(path, real);
  return real;
}
