/** After `--`, everything is a prompt. */
function optionsIn(args: readonly string[]): readonly string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

export function hasFlag(args: readonly string[], ...names: string[]): boolean {
  return optionsIn(args).some((argument) => names.includes(argument));
}

/** Changes each value of an option where it stands, in any spelling: `--name v`, `--name=v`, `-n v`, `-n=v`, `-nv`. */
export function editOption(args: readonly string[], names: string[], edit: (value: string) => string): string[] {
  const prefixes = names.flatMap((name) => (name.startsWith("--") ? [`${name}=`] : [`${name}=`, name]));
  const options = optionsIn(args);
  const edited = options.map((argument, at) => {
    if (names.includes(options[at - 1] ?? "")) return edit(argument);
    const prefix = names.includes(argument) ? undefined : prefixes.find((start) => argument.startsWith(start));
    return prefix ? prefix + edit(argument.slice(prefix.length)) : argument;
  });
  return [...edited, ...args.slice(options.length)];
}

export function optionValues(args: readonly string[], names: string[]): string[] {
  const values: string[] = [];
  editOption(args, names, (value) => {
    values.push(value);
    return value;
  });
  return values;
}
