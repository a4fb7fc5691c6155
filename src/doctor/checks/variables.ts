import { groupBy } from "../../base/records.js";
import { compareText, nameSome, shellWord } from "../../base/text.js";
import { unsetVariables } from "../../prepare/variables.js";
import { adopt, type Check, fault } from "../check.js";
import type { Delivery } from "../delivery.js";
import { describeRegistration } from "../registrations.js";
import { lacksPlan, type Survey } from "../survey.js";
import { saidAbout } from "../topics.js";

interface Use {
  name: string;
  user: string;
}

/** By what is selected, and so also by what has yet to be delivered. */
function usesBySelection({ inference, delivered }: Delivery, { env }: Survey): Use[] {
  const selection = inference?.rehearsal.selected.selection;
  if (!selection) return [];
  const isFilled = (source: string): boolean => delivered.some((part) => part.secrets && part.source === source);
  const alone = [
    ...selection.hooks.map((hook) => ({ noun: "hook", source: hook.source, hooks: [hook], servers: [] })),
    ...selection.servers.map((server) => ({ noun: "MCP server", source: server.source, hooks: [], servers: [server] })),
  ];
  return alone
    .filter(({ source }) => !isFilled(source))
    .flatMap(({ noun, source, ...parts }) =>
      unsetVariables({ ...selection, ...parts }, env).names.map((name) => ({ name, user: `the ${noun} ${source}` })),
    );
}

export const variables: Check = {
  id: "variables",
  title: "Variables",
  run(survey) {
    const { env, deliveries, registrations } = survey;
    const uses = [
      ...deliveries.flatMap((delivery) => usesBySelection(delivery, survey)),
      ...registrations.flatMap((found) => found.variables.map((name) => ({ name, user: describeRegistration(found) }))),
    ].filter(({ name }) => env[name] === undefined);
    const unset = [...groupBy(uses, ({ name }) => name)].sort(([a], [b]) => compareText(a, b));
    return [
      ...unset.map(([name, group]) => {
        const message = `${name} is not set, and is needed by ${nameSome([...new Set(group.map(({ user }) => user))], 3)}`;
        const hint = `Set it where you start the host, as with \`export ${shellWord(name)}=<value>\`.`;
        return fault("warning", "VARIABLE_UNSET", message, { hint });
      }),
      ...saidAbout("variables", deliveries).flatMap((said) => (said.code === "VARIABLE_UNSET" ? [] : [adopt(said)])),
    ];
  },
  isPartial: lacksPlan,
};
