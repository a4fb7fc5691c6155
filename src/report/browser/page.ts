// The report's script. It draws only the first rows of the library until asked for more, so its work does not grow with the library.

import type { Order, SkillRow, View } from "../skill-row.js";
import { counted } from "./counted.js";
import { drawRow } from "./draw-row.js";
import { searcher } from "./search.js";

const ROWS = { first: 12, more: 50, printed: 1000 };

const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

function runLibrary(skills: SkillRow[]): void {
  const find = searcher(skills);
  const search = byId<HTMLInputElement>("search");
  const origin = byId<HTMLSelectElement>("origin");
  const view = byId<HTMLSelectElement>("view");
  const order = byId<HTMLSelectElement>("order");
  const rows = byId("rows");
  let found = skills;
  let shown = 0;

  /** Draws the rows that are missing, and gives them. */
  function showUpTo(most: number): HTMLElement[] {
    const added = found.slice(shown, most).map(drawRow);
    rows.append(...added);
    shown += added.length;
    const left = found.length - shown;
    const total = counted(found.length, "skill");
    byId("status").textContent =
      found.length === 0 ? "No skill matches" : left > 0 ? `${shown.toLocaleString("en")} of ${total}` : total;
    byId("more").textContent = `Show ${Math.min(left, ROWS.more)} more`;
    byId("more").hidden = left === 0;
    return added;
  }

  function update(): void {
    found = find({ text: search.value, origin: origin.value, view: view.value as View, order: order.value as Order });
    byId("clear").hidden = search.value === "" && found.length === skills.length;
    rows.replaceChildren();
    shown = 0;
    showUpTo(ROWS.first);
  }

  function showOnly(asked: DOMStringMap): void {
    [search.value, origin.value, view.value] = [asked.search ?? "", "", asked.view ?? "all"];
    update();
  }

  byId("controls").addEventListener("input", update);
  byId("more").addEventListener("click", () =>
    showUpTo(shown + ROWS.more)[0]
      ?.querySelector("button")
      ?.focus(),
  );
  byId("clear").addEventListener("click", () => {
    showOnly({});
    search.focus();
  });
  for (const link of document.querySelectorAll<HTMLElement>("[data-search], [data-view]")) {
    link.addEventListener("click", () => showOnly(link.dataset));
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  addEventListener("beforeprint", () => showUpTo(ROWS.printed));
  addEventListener("afterprint", update);
  byId("finder").hidden = false;
  update();
}

function unfoldForPrinting(): void {
  const folded = [...document.querySelectorAll<HTMLDetailsElement>("details:not([open])")];
  const setOpen = (open: boolean): void => {
    for (const details of folded) details.open = open;
  };
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

function unpack(base64: string): Promise<SkillRow[]> {
  const packed = atob(base64);
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = document.getElementById("skills")?.textContent;
if (data) void unpack(data).then(runLibrary);
addEventListener("beforeprint", unfoldForPrinting);
