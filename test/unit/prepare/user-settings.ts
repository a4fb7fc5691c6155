// Settings files as people write them: comments, odd spacing, either line ending, and entries of their own.
import fc from "fast-check";

const saved = (text) =>
  fc
    .tuple(fc.constantFrom("", "", "\uFEFF"), text, fc.constantFrom("\n", "\r\n"))
    .map(([bom, body, eol]) => bom + body.replaceAll("\n", eol));

const gap = fc
  .array(fc.constantFrom(" ", "\t", "\n", "\n  ", "\n", '// mine, "}\n', "/* mine, ] */"), { maxLength: 2 })
  .map((parts) => parts.join(""));

const bracketed = (open, close, members) =>
  fc.tuple(members, fc.array(gap, { minLength: 9, maxLength: 9 }), fc.boolean()).map(([texts, gaps, comma]) => {
    const rows = texts.map((text, index) => gaps[index * 2] + text + gaps[index * 2 + 1]);
    return open + rows.join(",") + (comma && rows.length > 0 ? "," : "") + gaps[8] + close;
  });

/** Some of these keys, in any order. */
const object = (values) =>
  bracketed(
    "{",
    "}",
    fc
      .shuffledSubarray(Object.keys(values))
      .chain((keys) =>
        fc.tuple(...keys.map((key) => fc.tuple(gap, values[key]).map(([space, value]) => `"${key}":${space}${value}`))),
      ),
  );
const list = (item) => bracketed("[", "]", fc.array(item, { maxLength: 2 }));

const command = object({ type: fc.constant('"command"'), command: fc.constant('"./mine.sh // x"') });
const groups = list(object({ matcher: fc.constant('"Bash"'), hooks: list(command) }));
const rules = list(fc.constantFrom('"Read(.env)"', '"Bash(kitbag load *)"'));
const servers = object({ mine: command, db: command });

export const jsonSettings = saved(
  fc
    .tuple(
      gap,
      fc.oneof(
        {
          weight: 8,
          arbitrary: object({
            permissions: object({ deny: rules, allow: rules }),
            hooks: object({ PreToolUse: groups, SessionStart: groups, BeforeTool: groups, Stop: groups }),
            mcpServers: servers,
            mcp: servers,
          }),
        },
        { weight: 1, arbitrary: fc.constantFrom("", "{}", "{\n}") },
      ),
      gap,
    )
    .map((parts) => parts.join("")),
);

const blank = fc.constantFrom("", "", "\n", "\n\n", "# mine\n", "  \n", "\n# [mcp_servers.old]\n");
const tables = [
  '[mcp_servers.mine]  # why\ncommand   = "mine"\n',
  '[ mcp_servers . "db" ]\nargs = [\n  "a", # one\n]\n',
  "[features]\n\thooks=true\n",
  '[[hooks.Stop]]\nnote = """\n[mcp_servers.docs]\n"""\n',
];

export const tomlSettings = saved(
  fc
    .tuple(
      fc.constantFrom("", "model='x' # mine\n", 'mcp_servers.other.command = "x"\n'),
      fc.shuffledSubarray(tables),
      fc.array(blank, { minLength: 6, maxLength: 6 }),
      fc.boolean(),
    )
    .map(([top, chosen, blanks, endsInNewline]) => {
      const text = [top, ...chosen, ""].map((part, index) => blanks[index] + part).join("");
      return endsInNewline ? text : text.replace(/\n$/, "");
    }),
);
