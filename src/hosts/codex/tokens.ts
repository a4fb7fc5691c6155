import { type Tokens, tokensIn } from "../tokens.js";

/** Its input includes what was read from the cache and written to it. */
export function tokensOf(usage: unknown): Tokens | undefined {
  const tokens = tokensIn(usage, {
    input: "input_tokens",
    cacheRead: "cached_input_tokens",
    cacheWrite: "cache_write_input_tokens",
    output: "output_tokens",
  });
  return tokens && { ...tokens, input: Math.max(tokens.input - tokens.cacheRead - tokens.cacheWrite, 0) };
}
