// Writes dist/types. Paths start at the checkout's root.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

/** The declarations that `file` leads to. The package installs no other, so none may import one. */
function declarationsFrom(file) {
  const chains = new Map([[file, [file]]]);
  for (const [path, chain] of chains) {
    const text = readFileSync(join("dist/declared", path), "utf8").replace(/\/\*.*?\*\//gs, "");
    for (const [, target] of text.matchAll(/(?:\bfrom |\bimport[ (])"([^"]+)"/g)) {
      if (!target.startsWith(".")) {
        console.error(`The public types reach "${target}", which users do not have: ${chain.join(" > ")}`);
        console.error("A file's exports are all declared together. Move the internal ones out of the public file.");
        process.exit(1);
      }
      const next = join(dirname(path), target.replace(/\.js$/, ".d.ts"));
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return chains.keys();
}

/** Only those that the library's entry leads to, which are a tenth of all. */
export function writeDeclarations() {
  const tsc = ["node_modules/typescript/bin/tsc", "--outDir", "dist/declared"];
  const { status } = spawnSync(process.execPath, tsc, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
  for (const file of declarationsFrom("index.d.ts")) cpSync(join("dist/declared", file), join("dist/types", file));
  rmSync("dist/declared", { recursive: true });
}
