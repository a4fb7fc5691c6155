export const NO_ALT = '<img src="a.png" width="1" height="1">\n';
export const UNPARSABLE = "export const A = () => (\n  <p>\n);\n";

export const WAIVERS = ".kitbag/frontend-waivers.toml";
/** From the home folder. */
export const OPERATOR_WAIVERS = ".config/kitbag/frontend-waivers.toml";

/** Each entry is [rule, path, value?], and takes five lines: the first is on line 2, the next on line 7. */
export function waiversToml(...entries) {
  const tables = entries.map(
    ([rule, path, value]) =>
      `[[waivers]]\nrule_id = "${rule}"\npath = '${path}'\n${value ? `value = '${value}'` : ""}\nreason = "Meant"\n`,
  );
  return `schema_version = 1\n${tables.join("")}`;
}
