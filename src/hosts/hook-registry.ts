import { entriesAt, isRecord, listOf, textAt, valueAt } from "../base/records.js";

/** One item of a host's registry, whoever wrote it. */
export interface RegisteredHook {
  event: string;
  matcher: unknown;
  item: Record<string, unknown>;
  /** Absent for an item that is no command, such as a prompt. */
  command?: string;
  /** The place of its group among the event's, and its own in the group. */
  position: [group: number, item: number];
}

/** The items of `{ "hooks": { <event>: [{ matcher, "hooks": [<item>] }] } }`. What has another shape is passed over. */
export function registeredHooks(registry: unknown): RegisteredHook[] {
  return entriesAt(registry, ["hooks"]).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(valueAt(group, ["hooks"])).flatMap((item, index): RegisteredHook[] => {
        if (!isRecord(item)) return [];
        const matcher = valueAt(group, ["matcher"]);
        return [{ event, matcher, item, command: textAt(item, "command"), position: [groupIndex, index] }];
      }),
    ),
  );
}
