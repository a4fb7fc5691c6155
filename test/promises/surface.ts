// What programs are written against, as today's build has it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished, vi } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { CHECKOUT, CLI, sandbox } from "../support/sandbox.js";
import { shapeOfSchema, union } from "./shape.js";
import { publicTypes } from "./types.js";

/** An argument's or a flag's value. A parser is known by the samples that it takes, and by whether it collects them. */
function valuesOf({ argChoices, parseArg, variadic }) {
  if (argChoices) return union(argChoices.map((choice) => `=${choice}`));
  const taken = ["0", "1", "0.5", "50%", "1000", "a", "a=b"].filter((sample) => {
    try {
      return parseArg?.(sample) !== null;
    } catch {
      return false;
    }
  });
  const one = taken.includes("a") ? "string" : taken.map((sample) => `=${sample}`);
  const repeats = variadic || (taken.length > 0 && Array.isArray(parseArg?.(taken[0])));
  return repeats ? [one, { "[]": one }].flat() : one;
}

function commandsIn(command, path) {
  const positions = command.registeredArguments.map((one, index) => [`<${index + 1}>`, one.required, valuesOf(one)]);
  const flags = command.options.flatMap((option) => {
    const value = [option.required ? [] : "flag", option.required || option.optional ? valuesOf(option) : []].flat();
    return [option.short, option.long].filter(Boolean).map((name) => [name, option.mandatory, union(value)]);
  });
  const fields = [...positions, ...flags].map(([name, required, value]) => [required ? name : `${name}?`, value]);
  return [
    [path, Object.fromEntries(fields)],
    ...command.commands.flatMap((one) =>
      [one.name(), ...one.aliases()].flatMap((name) => commandsIn(one, `${path} ${name}`)),
    ),
  ];
}

function commands() {
  vi.stubGlobal("PACKAGE_VERSION", "0");
  return Object.fromEntries(commandsIn(createProgram(vi.fn(), vi.fn()), "kitbag"));
}

export async function connect(server) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  return client;
}

async function tools() {
  const { options } = sandbox({ home: { ".config/kitbag/config.json": '{ "scripts": { "mcp": true } }' } });
  const client = await connect({ command: process.execPath, args: [CLI, "mcp"], ...options });
  const { tools } = await client.listTools();
  return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, shapeOfSchema(inputSchema)]));
}

const settings = () => shapeOfSchema(JSON.parse(readFileSync(join(CHECKOUT, "kitbag.schema.json"), "utf8")));

/** test/docs holds that page to the source. */
const codes = () =>
  readFileSync(join(CHECKOUT, "docs/errors.md"), "utf8")
    .match(/(?<=^\| [`\w, ]*`)\w+(?=`)/gm)
    .sort();

export async function surface() {
  return { ...publicTypes(), commands: commands(), tools: await tools(), settings: settings(), codes: codes() };
}
