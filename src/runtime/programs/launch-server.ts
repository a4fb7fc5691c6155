/*! Written by kitbag prepare. Starts the MCP server that .kitbag-server.json, beside this file, describes. */
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { launch } from "../servers/launch.js";

await launch(dirname(fileURLToPath(import.meta.url)));
