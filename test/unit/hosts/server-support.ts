import { HOSTS } from "../../../src/hosts/hosts.js";
import { parseTemplate } from "../../../src/portable/template.js";

/** A string is read as a catalog's would be; a list is a template as it stands. */
const template = (value) => (typeof value === "string" ? parseTemplate(value) : value);
const templates = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, template(value)]));

export const stdio = ({ id = "db", command = "db-mcp", args = [], env = {}, ...rest } = {}) => ({
  id,
  source: `@local/${id}`,
  type: "stdio",
  command: template(command),
  args: args.map(template),
  env: templates(env),
  ...rest,
});

export const remote = ({ type = "http", url = "https://example.com/mcp", headers = {}, ...rest } = {}) => ({
  id: "db",
  source: "@local/db",
  type,
  url: template(url),
  headers: templates(headers),
  ...rest,
});

export const supportOf = (id) => HOSTS.find((host) => host.id === id).mcp;

/** What `pick` makes of each host's translation, by host. */
export const onEachHost = (server, pick = ({ entry }) => entry, scope = "project") =>
  Object.fromEntries(HOSTS.map(({ id, mcp }) => [id, pick(mcp.translate(server, scope))]));
