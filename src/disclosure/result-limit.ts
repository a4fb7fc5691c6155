import { UsageError } from "../base/errors.js";

export function checkLimit(limit: number): void {
  if (Number.isInteger(limit) && limit >= 1) return;
  throw new UsageError("LIMIT_INVALID", `${limit} is no limit`, { hint: "Give a whole number from 1." });
}
