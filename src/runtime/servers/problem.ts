/** An error whose message is known to hold no variable's value. */
export class Problem extends Error {}

/** Other errors quote URLs, commands and headers, so only their code is shown. */
export function describe(error: unknown): string {
  if (error instanceof Problem) return error.message;
  const { code, name } = error as NodeJS.ErrnoException;
  return code ?? name;
}
