#!/usr/bin/env node
// What runs on every turn of a conversation has a small program of its own, and does not pay for the whole command line.
const command = process.argv[2] ?? "";
if (command === "hook") require("./hook.cjs");
else if (!["match", "load", "read"].includes(command) || !require("./quick.cjs").runQuickly()) require("./cli.cjs");
