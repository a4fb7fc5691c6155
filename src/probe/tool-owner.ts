import type { HostProbe } from "../hosts/probe-support.js";

/** Which of these servers a tool in a request comes from, and what is left of its name. */
export function ownerOf(
  { toolPrefix, longToolName }: HostProbe,
  ids: string[],
  name: string,
): { id: string; tool: string } | undefined {
  const servers = ids.map((id) => ({ id, prefix: toolPrefix(id) }));
  // `a_b_c` could be a tool of server `a` or of `a_b`, so the longest name is tried first.
  servers.sort((a, b) => b.prefix.length - a.prefix.length);
  const whole = servers.find(({ prefix }) => name.startsWith(prefix));
  if (whole) return { id: whole.id, tool: name.slice(whole.prefix.length) };
  if (name.length !== longToolName?.length) return undefined;
  const [only, other] = servers.filter(({ prefix }) => prefix.startsWith(name.slice(0, longToolName.keptAtStart)));
  return only && !other ? { id: only.id, tool: name.slice(longToolName.keptAtStart) } : undefined;
}
