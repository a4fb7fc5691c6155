// The report's script. It draws one page of the library at a time, so its work does not grow with the library.
import { count } from "../../base/text.js";
import { searcher } from "../search.js";
import type { Order, SkillRow, View } from "../skill-row.js";
import { drawRow } from "./draw-row.js";

const PAGE_ROWS = 15;
const MOST_PRINTED_ROWS = 1000;

const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

function runLibrary(skills: SkillRow[]): void {
  const find = searcher(skills);
  const search = byId<HTMLInputElement>("search");
  const origin = byId<HTMLSelectElement>("origin");
  const view = byId<HTMLSelectElement>("view");
  const order = byId<HTMLSelectElement>("order");
  let found = skills;
  let first = 0;

  function draw(from: number, length = PAGE_ROWS): void {
    const shown = found.slice(from, from + length);
    const last = from + shown.length;
    const range = shown.length < found.length ? `${from + 1} to ${last} of ` : "";
    byId("rows").replaceChildren(...shown.map(drawRow));
    byId("status").textContent = found.length > 0 ? range + count(found.length, "skill") : "No skill matches";
    byId("clear").hidden = found.length === skills.length;
    // A button that is disabled outright would drop the keyboard's focus.
    byId("previous").ariaDisabled = String(from === 0);
    byId("next").ariaDisabled = String(last === found.length);
  }

  function update(): void {
    found = find({ text: search.value, origin: origin.value, view: view.value as View, order: order.value as Order });
    first = 0;
    draw(first);
  }

  function turn(pages: number): void {
    const from = first + pages * PAGE_ROWS;
    if (from < 0 || from >= found.length) return;
    first = from;
    draw(first);
  }

  function showOnly(asked: DOMStringMap): void {
    [search.value, origin.value, view.value] = [asked.search ?? "", "", asked.view ?? "all"];
    update();
  }

  byId("controls").addEventListener("input", update);
  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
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
  addEventListener("beforeprint", () => draw(0, MOST_PRINTED_ROWS));
  addEventListener("afterprint", () => draw(first));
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

const data = document.getElementById("skills")?.textContent;
if (data) runLibrary(JSON.parse(data));
addEventListener("beforeprint", unfoldForPrinting);
