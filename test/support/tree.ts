import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const link = (target) => ({ link: target });
export const executable = (content) => ({ content, mode: 0o755 });

/** Keys are relative paths; one that ends in `/` is an empty folder. */
export function writeTree(root, files) {
  for (const [name, value] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
    if (name.endsWith("/")) continue;
    if (typeof value === "string" || Buffer.isBuffer(value)) writeFileSync(path, value);
    else if (value.link) symlinkSync(value.link, path);
    else writeFileSync(path, value.content, { mode: value.mode });
  }
  return root;
}

/** A real folder that is deleted when the test ends. */
export function tempTree(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kitbag-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return writeTree(root, files);
}

/** The inverse of `writeTree`, less `.git`, so that whole trees can be compared. */
export function readTree(root, prefix = "") {
  const files = {};
  const names = readdirSync(join(root, prefix)).filter((name) => name !== ".git");
  if (prefix && names.length === 0) files[prefix] = "";
  for (const name of names) {
    const path = join(root, prefix, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) Object.assign(files, readTree(root, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) files[prefix + name] = link(readlinkSync(path));
    else {
      const bytes = readFileSync(path);
      const content = Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : bytes;
      files[prefix + name] = stats.mode & 0o100 ? executable(content) : content;
    }
  }
  return files;
}

/** The text of a SKILL.md. `fields` are kitbag's metadata keys without their prefix; `extra` is raw front matter. */
export function skill(name, { description = `Use for ${name}.`, body = `Steps of ${name}.`, fields, extra } = {}) {
  const metadata = Object.entries(fields ?? {}).map(([key, value]) => `  x-kitbag-${key}: "${value}"`);
  const optional = [...(extra ? [extra] : []), ...(fields ? ["metadata:", ...metadata] : [])];
  return ["---", `name: ${name}`, `description: ${description}`, ...optional, "---", "", body, ""].join("\n");
}
