const MARKS = { "<<<<<<<": "ours", "|||||||": "base", "=======": "theirs", ">>>>>>>": "both" } as const;

export const hasConflict = (text: string): boolean => /^<{7} /m.test(text);

/** A text with git's conflict markers, as each of the two branches has it. */
export function sidesOf(text: string): { ours: string; theirs: string } {
  const sides = { ours: "", theirs: "" };
  let owner: (typeof MARKS)[keyof typeof MARKS] = "both";
  for (const line of text.split("\n")) {
    const mark = line.slice(0, 7);
    if (Object.hasOwn(MARKS, mark)) owner = MARKS[mark as keyof typeof MARKS];
    else
      for (const side of ["ours", "theirs"] as const)
        if (owner === side || owner === "both") sides[side] += `${line}\n`;
  }
  return sides;
}
