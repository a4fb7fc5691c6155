import { type Html, html, type Piece } from "../../base/html.js";
import { groupBy } from "../../base/records.js";
import { count } from "../../base/text.js";
import type { JournalEvent } from "../../disclosure/types.js";
import { HOSTS } from "../../hosts/hosts.js";
import { type Facts, neverUsed } from "../facts.js";
import { loadPeriods } from "../load-periods.js";
import { figure, PLAIN } from "./axis.js";
import { barChart, columnChart, legend } from "./charts.js";
import { empty, figureTable, type Section, skillLink, viewLink } from "./parts.js";

const MOST_LOADED = 7;
const MOST_UNUSED = 14;

const dayText = (day: Date): string =>
  day.toLocaleDateString("en", { day: "numeric", month: "short", timeZone: "UTC" });

function overTime(events: JournalEvent[], now: Date): Html {
  const times = events.map(({ time }) => time);
  const { unit, periods, outside } = loadPeriods(times, now);
  const columns = periods.map(({ start, loads }, index) => ({
    label: dayText(start),
    amount: loads,
    unfinished: index === periods.length - 1,
  }));
  const peak = columns.reduce((most, column) => (column.amount > most.amount ? column : most));
  const title = unit === "day" ? "Loads per day (UTC)" : "Loads per week, from Monday (UTC)";
  const summary = `${title}, over ${count(periods.length, unit)}. The most is ${figure(peak.amount)}, at ${peak.label}. A table follows.`;
  const caption = html`${title} ${legend([["unfinished", unit === "day" ? "Today so far" : "This week so far"]])}`;
  const rows = periods.map(({ start, loads }) => [start.toISOString().slice(0, 10), figure(loads)]);
  return html`${columnChart(caption, summary, columns)}
${outside > 0 && html`<p class="aside">Outside these dates: ${count(outside, "load")}.</p>`}
${figureTable(`Loads per ${unit} as a table`, [unit === "day" ? "Day" : "Week from", "Loads"], rows)}`;
}

function mostLoaded({ library }: Facts, events: JournalEvent[]): Html {
  const bars = [...groupBy(events, ({ id }) => id)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_LOADED)
    .map(([id, { length }]) => ({
      label: library?.byName.has(id) ? skillLink(id) : html`<span class="id">${id}</span>`,
      amount: length,
      value: figure(length),
    }));
  return barChart("Most loaded", bars, PLAIN);
}

function unusedList(facts: Facts): Piece {
  if (!facts.use) return undefined;
  const unused = neverUsed(facts);
  const unknown = facts.use.filter(({ use, layer }) => use === "unknown" && layer !== "builtin").length;
  const names = unused.slice(0, MOST_UNUSED).map(({ id }) => html`<li>${skillLink(id)}</li>`);
  return html`<div><h3>Never used</h3><p class="aside">${unused.length > 0 ? count(unused.length, "skill") : "None"}, not counting built-ins.${unknown > 0 && ` The journal cannot tell for ${figure(unknown)} more.`}</p>
${unused.length > 0 && html`<ul class="names">${names}</ul><p>${viewLink("unused", "Show all of them in the library")}</p>`}</div>`;
}

/** A host that loads a skill by itself tells only kitbag's hook. */
function blindSpots({ journal }: Facts): Piece {
  const unseen = journal?.nativeUse.filter(({ reason }) => reason) ?? [];
  const notes = [...groupBy(unseen, ({ reason }) => reason)].map(([reason, uses]) => {
    const names = HOSTS.filter(({ id }) => uses.some(({ host }) => host === id)).map(({ name }) => name);
    const text = `Native use on ${names.join(", ")} is not counted: ${reason}.`;
    return html`<p class="aside">${text}</p>`;
  });
  return notes.length > 0 && html`<div>${notes}</div>`;
}

export const use: Section = {
  id: "use",
  title: "Use",
  body(facts) {
    const { journal, workspace, now } = facts;
    if (!journal) return undefined;
    const { events } = journal;
    if (events.length === 0) {
      const next = workspace.settings["journal.enabled"]
        ? "It fills as agents load skills, or with `kitbag load <id>`."
        : "Set `journal.enabled` to true to keep one.";
      return html`${empty(`No load is in the journal. ${next}`)}${blindSpots(facts)}`;
    }
    const skills = new Set(events.map(({ id }) => id)).size;
    return html`<p class="lead">The journal has ${count(events.length, "load")} of ${count(skills, "skill")} since ${events[0]?.time.slice(0, 10)}, from all your projects. What a host loads by itself is counted only where kitbag's hook runs.</p>
${overTime(events, now)}<div class="pair">${mostLoaded(facts, events)}${unusedList(facts)}</div>${blindSpots(facts)}`;
  },
};
