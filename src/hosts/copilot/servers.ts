import { join } from "node:path";
import { compact, field, type ServerDialect, translateServer } from "../server-dialect.js";
import { carriers } from "../server-launcher.js";
import { listedServers } from "../server-listing.js";
import { literal, readConnection, shellLike } from "../server-reading.js";
import { braced, speller, spellRemote, spellStdio } from "../server-spelling.js";
import type { ServerSupport } from "../server-support.js";
import { ownPath } from "./paths.js";

const FILE = { ...ownPath("mcp-config.json"), project: ".github/mcp.json" };
const HOME_VARIABLE = "COPILOT_HOME";

/** Its reference promises expansion only in `env` and `headers`, so nothing elsewhere depends on it either way. */
const word = speller({ expands: /\$[\w{]/ });
const value = speller({ variable: braced, expands: /\$/ });

/** Required. It says which tools are offered, and approves none. */
const tools = ["*"];

const dialect: ServerDialect = {
  folder: ownPath("servers"),
  homeVariable: HOME_VARIABLE,
  stdio(server) {
    const spelled = spellStdio(server, word, value);
    // `args` is required too, even when empty.
    return (
      spelled && {
        type: "stdio",
        command: spelled.command,
        args: spelled.args,
        ...compact({ env: spelled.env }),
        tools,
      }
    );
  },
  remote(server, oauth) {
    const spelled = spellRemote(server, word, value);
    return spelled && compact({ type: server.type, ...spelled, ...oauth, tools });
  },
  oauth: { clientId: field("oauthClientId", word) },
  launch(args, variables, scope) {
    const home = scope === "global" && { [HOME_VARIABLE]: braced({ name: HOME_VARIABLE, fallback: "" }) };
    const env = { ...carriers(variables, (name) => braced({ name })), ...home };
    return compact({ type: "stdio", command: "node", args, env, tools });
  },
};

export const servers: ServerSupport = {
  file: FILE,
  key: "mcpServers",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "mcpServers in .github/mcp.json or ~/.copilot/mcp-config.json",
  // It reads .mcp.json too, but that file is left to Claude Code, which knows what the user declined in it.
  enabledServers: (places, read) =>
    listedServers([join(places.projectRoot, FILE.project), FILE.user(places)], "mcpServers", read),
  connection: (entry) => readConnection(entry, literal, { value: shellLike }),
};
