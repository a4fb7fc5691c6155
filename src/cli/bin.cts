#!/usr/bin/env node
// A hook runs on every tool call, so it must not pay for the command line's parser.
require(process.argv[2] === "hook" ? "./hook.cjs" : "./cli.cjs");
