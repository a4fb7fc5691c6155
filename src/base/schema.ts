import { en } from "zod/locales";
import type * as z from "zod/mini";
import { UserError } from "./errors.js";

export interface Origin {
  code: string;
  path: string;
  hint: string;
  /** Keys that lead from the top of the file to the value being checked. */
  at?: string[];
  lineOf?: (keys: PropertyKey[]) => number | undefined;
}

/** Checks outside data where it enters, and names the first key that is wrong. */
export function parseWith<T>(schema: z.ZodMiniType<T>, value: unknown, origin: Origin): T {
  const result = schema.safeParse(value, { error: (issue) => en().localeError(issue) });
  if (result.success) return result.data;
  const [first] = result.error.issues;
  const keys = [...(origin.at ?? []), ...(first?.path ?? [])];
  const reason = first?.code === "invalid_key" ? first.issues[0]?.message : first?.message;
  throw new UserError(origin.code, keys.length > 0 ? `${keys.join(".")}: ${reason}` : `${reason}`, {
    path: origin.path,
    line: origin.lineOf?.(keys),
    hint: origin.hint,
  });
}
