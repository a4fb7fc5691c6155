import { sep } from "node:path";
import { isInside, realLocation } from "../base/paths.js";

/** Whether following `path` ends outside the boundary, or in its `.git`, whose settings can hold credentials. */
export function escapes(boundary: string | undefined, path: string): boolean {
  if (boundary === undefined) return false;
  const real = realLocation(path);
  return !isInside(boundary, real) || real.slice(boundary.length).toLowerCase().split(sep).includes(".git");
}
