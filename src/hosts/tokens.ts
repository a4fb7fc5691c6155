import { isRecord } from "../base/records.js";

/** No token is in two of these, whichever way a host counts. */
export interface Tokens {
  /** Sent to the model, and neither read from its cache nor written to it. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** With reasoning. */
  output: number;
}

/** Makes each of the four counts. */
export function tokensFrom(countOf: (kind: keyof Tokens) => number): Tokens {
  return {
    input: countOf("input"),
    cacheRead: countOf("cacheRead"),
    cacheWrite: countOf("cacheWrite"),
    output: countOf("output"),
  };
}

/** From a host's own object, with its name for each count. What is missing, or is no count, is 0. */
export function tokensIn(usage: unknown, names: Record<keyof Tokens, string>): Tokens | undefined {
  if (!isRecord(usage)) return undefined;
  return tokensFrom((kind) => {
    const value = usage[names[kind]];
    return Number.isSafeInteger(value) ? Math.max(Number(value), 0) : 0;
  });
}

/** Undefined for an empty list: nothing known is not the same as nothing used. */
export function sumTokens(list: readonly Tokens[]): Tokens | undefined {
  return list.length > 0 ? tokensFrom((kind) => list.reduce((sum, tokens) => sum + tokens[kind], 0)) : undefined;
}

export const totalOf = ({ input, cacheRead, cacheWrite, output }: Tokens): number =>
  input + cacheRead + cacheWrite + output;
