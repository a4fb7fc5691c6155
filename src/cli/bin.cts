#!/usr/bin/env node
// What runs on every turn of a conversation has a small program of its own, and does not pay for the whole command line.

const [command = "", argument] = process.argv.slice(2);

// This file keeps to syntax that any Node can read, so that an old one gets as far as this.
if (!("getBuiltinModule" in process) || /^20\.1[0-8]\./.test(process.versions.node)) {
  console.error(`error: kitbag needs Node 20.19, or 22.3 or newer, and this is ${process.versions.node}`);
  console.error("  Install a newer one from https://nodejs.org.");
  // To a host, a hook's failure is a denial.
  process.exit(command === "hook" ? 0 : 1);
}

const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const loaded = new Map();

/** Like `require`, but with the bytecode that the build left beside the file. Another Node's V8 ignores that. */
function requireCompiled(name = "") {
  if (!name.startsWith("./")) return require(name);
  if (!loaded.has(name)) {
    const filename = `${__dirname}/${name.slice(2)}`;
    const source = `(function(module,require,__filename){${readFileSync(filename, "utf8")}\n})`;
    const script = new Script(source, { filename, cachedData: readFileSync(`${filename}.v8`) });
    loaded.set(name, { exports: {} });
    script.runInThisContext()(loaded.get(name), requireCompiled, filename);
  }
  return loaded.get(name).exports;
}

if (command === "hook" && argument !== "--help" && argument !== "-h") requireCompiled("./hook.cjs");
else if (!["list", "match", "load", "read"].includes(command) || !requireCompiled("./quick.cjs").runQuickly())
  requireCompiled("./cli.cjs");
