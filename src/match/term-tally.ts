import type { Term } from "./terms.js";

const SLOTS = 1 << 16;
/** A document with more terms than this is a data file, and its last ones are not counted. */
const MOST_TERMS = SLOTS / 2;

/** Sums one document's frequencies by term. With a `Map`, this took a third of the time of indexing. */
export class TermTally {
  /** Each holds an entry's number, counted from 1, or 0. */
  readonly #slots = new Uint16Array(SLOTS);
  readonly #terms = new Int32Array(MOST_TERMS + 1);
  readonly #flags = new Int32Array(MOST_TERMS + 1);
  readonly #frequencies = new Float64Array(MOST_TERMS + 1);
  #size = 0;

  clear(): void {
    this.#slots.fill(0);
    this.#size = 0;
  }

  /** Flags are taken until the term has a frequency, and ignored after. */
  add(term: Term, flags: number, frequency: number): void {
    const entry = this.#entryOf(term);
    if (this.#frequencies[entry] === 0) this.#flags[entry] = (this.#flags[entry] ?? 0) | flags;
    this.#frequencies[entry] = (this.#frequencies[entry] ?? 0) + frequency;
  }

  has(term: Term): boolean {
    const entry = this.#slots[this.#slotOf(term)];
    return Boolean(entry && this.#frequencies[entry]);
  }

  /** Each term, followed by what `pack` makes of it. */
  entries(pack: (flags: number, frequency: number) => number): Int32Array {
    const entries = new Int32Array(this.#size * 2);
    for (let entry = 1; entry <= this.#size; entry++) {
      entries[entry * 2 - 2] = this.#terms[entry] ?? 0;
      entries[entry * 2 - 1] = pack(this.#flags[entry] ?? 0, this.#frequencies[entry] ?? 0);
    }
    return entries;
  }

  /** The term's slot, or the free one that it would take. */
  #slotOf(term: Term): number {
    let slot = term & (SLOTS - 1);
    for (let entry = this.#slots[slot]; entry && this.#terms[entry] !== term; entry = this.#slots[slot]) {
      slot = (slot + 1) & (SLOTS - 1);
    }
    return slot;
  }

  #entryOf(term: Term): number {
    const slot = this.#slotOf(term);
    const taken = this.#slots[slot];
    if (taken) return taken;
    if (this.#size === MOST_TERMS) return 0;
    const entry = ++this.#size;
    this.#slots[slot] = entry;
    this.#terms[entry] = term;
    this.#flags[entry] = 0;
    this.#frequencies[entry] = 0;
    return entry;
  }
}
