import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { FOLDER_VARIABLE, PROJECT_VARIABLE } from "../../portable/artifact.js";
import { renderTemplate } from "../../portable/template.js";
import { bridge } from "./bridge.js";
import { hostSide } from "./host-side.js";
import { describe, Problem } from "./problem.js";
import { remoteAt } from "./remote.js";
import { runCommand } from "./run-command.js";
import { type LaunchSpec, SPEC_FILE, SPEC_VERSION } from "./spec.js";
import { sseTransport } from "./sse.js";
import { httpTransport } from "./streamable-http.js";
import { fill, fillAll, readValues, requireValues } from "./values.js";

function readSpec(folder: string): LaunchSpec {
  const path = join(folder, SPEC_FILE);
  try {
    // Unlike `toString`, the decoder drops a byte order mark.
    const spec = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if (spec.version !== SPEC_VERSION) throw new Problem(`its version is not ${SPEC_VERSION}`);
    return spec;
  } catch (error) {
    throw new Problem(`cannot read ${path} (${describe(error)}); run kitbag prepare again`);
  }
}

async function start(folder: string, label: string): Promise<void> {
  const spec = readSpec(folder);
  const values = readValues(process.env, spec.carrierMark);
  values.set(PROJECT_VARIABLE, spec.project ? join(folder, spec.project) : process.cwd());
  if (spec.type === "stdio") {
    if (spec.hasFiles) values.set(FOLDER_VARIABLE, folder);
    requireValues([spec.command, ...spec.args, ...Object.values(spec.env)], values);
    const args = spec.args.map((template) => fill(template, values));
    const env = { ...Object.fromEntries(values), ...fillAll(spec.env, values) };
    return runCommand(fill(spec.command, values), args, env).catch((error) => {
      const command = renderTemplate(spec.command, ({ name }) => `\${${name}}`);
      throw new Problem(`cannot start ${command} (${describe(error)})`);
    });
  }
  requireValues([spec.url, ...Object.values(spec.headers)], values);
  const remote = remoteAt(fill(spec.url, values), fillAll(spec.headers, values));
  const host = hostSide(label);
  return bridge(host, (spec.type === "sse" ? sseTransport : httpTransport)(remote, host));
}

/** Starts the server that the spec in `folder` describes, and ends the process when that is over. */
export async function launch(folder: string): Promise<void> {
  const label = `MCP server ${basename(folder)}`;
  try {
    await start(folder, label);
  } catch (error) {
    process.stderr.write(`${label}: ${describe(error)}\n`);
    process.exitCode = 1;
  }
  // Open streams would keep the process alive, but what is written must leave first.
  process.stdout.write("", () => process.exit());
}
