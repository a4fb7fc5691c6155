import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellWord } from "../../../src/base/text.js";
import { executable } from "../tree.js";

export const PINNED = fileURLToPath(new URL("../../hosts/pinned/node_modules", import.meta.url));
export const PINNED_BIN = join(PINNED, ".bin");

// scripts/set-up.mjs puts it there when the running Node is too old for Pi. It is slow to start, so only Pi gets it.
const NEWER_NODE = join(PINNED, ".node/bin/node");
export const PI_NODE = existsSync(NEWER_NODE) ? NEWER_NODE : process.execPath;

// A run ends before optimised code can repay its making.
const BRIEFLY = ["--no-opt", "--liftoff-only"];
const STARTERS = {
  gemini: [process.execPath, ...BRIEFLY],
  // Pi would fill a new cache in each scratch folder, and never read it.
  pi: ["/usr/bin/env", `NODE_COMPILE_CACHE=${join(PINNED, ".compile-cache")}`, PI_NODE, ...BRIEFLY],
};

/** The words that start a pinned host. */
export const hostCommand = (id) => [...(STARTERS[id] ?? []), join(PINNED_BIN, id)];

/** For `writeTree`: a program that runs `command` with its own arguments added. */
export const standingFor = (command) => executable(`#!/bin/sh\nexec ${command.map(shellWord).join(" ")} "$@"\n`);
