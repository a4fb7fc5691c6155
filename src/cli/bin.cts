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

const { openSync, readFileSync, readSync } = require("node:fs");
const { Script } = require("node:vm");

/** The file stays open, so that an upgrade does not take the chunks from under a long run. */
function partReader(path = "") {
  const file = openSync(path, "r");
  return ([position = 0, length = 0]) => {
    const bytes = Buffer.allocUnsafe(length);
    readSync(file, bytes, 0, length, position);
    return bytes;
  };
}

/** Like `require`, for a program that scripts/build-program.mjs has joined. Another Node's V8 ignores its bytecode. */
function runProgram(program = "") {
  const places = JSON.parse(readFileSync(`${__dirname}/${program}.json`, "utf8"));
  const [codeAt, bytecodeAt] = [partReader(`${__dirname}/${program}.chunks`), partReader(`${__dirname}/${program}.v8`)];
  const loaded = new Map();
  function requireChunk(name = "") {
    if (!Object.hasOwn(places, name)) return require(name);
    if (!loaded.has(name)) {
      const filename = `${__dirname}/${name.slice(2)}`;
      const [code, bytecode] = places[name];
      const script = new Script(codeAt(code).toString(), { filename, cachedData: bytecode && bytecodeAt(bytecode) });
      loaded.set(name, { exports: {} });
      script.runInThisContext()(loaded.get(name), requireChunk, filename);
    }
    return loaded.get(name).exports;
  }
  return requireChunk(`./${program}.cjs`);
}

if (command === "hook" && argument !== "--help" && argument !== "-h") runProgram("hook");
else if (!["list", "match", "load", "read"].includes(command) || !runProgram("quick").runQuickly()) runProgram("cli");
