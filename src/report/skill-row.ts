// What the page's script is told of a skill, and the ways to pick and order skills. This also runs in the browser.

import type { AuditSeverity } from "../audit/types.js";

/** Every text is fit to show as it is. */
export interface SkillRow {
  id: string;
  qualifiedId: string;
  description: string;
  origin: string;
  /** A package's address and commit. */
  source?: string;
  path: string;
  trusted: boolean;
  bytes: number;
  resources: number;
  scripts: number;
  /** Absent where the journal cannot tell. */
  loads?: number;
  lastLoad?: string;
  unused?: true;
  disabled?: true;
  /** The qualified id and path of the skill that wins its id. */
  shadowedBy?: [string, string];
  shadows?: string[];
  alike?: string[];
  /** How many, and the severity of the worst. */
  findings?: { count: number; worst: AuditSeverity };
}

export const VIEWS = {
  all: { label: "All skills", has: () => true },
  used: { label: "Used", has: (row) => Boolean(row.loads) },
  unused: { label: "Never used", has: (row) => Boolean(row.unused) },
  untrusted: { label: "Untrusted", has: (row) => !row.trusted },
  shadowed: { label: "Shadowed", has: (row) => Boolean(row.shadowedBy) },
  findings: { label: "With audit findings", has: (row) => Boolean(row.findings) },
  alike: { label: "Easily confused", has: (row) => Boolean(row.alike) },
  scripts: { label: "With scripts", has: (row) => row.scripts > 0 },
  disabled: { label: "Disabled", has: (row) => Boolean(row.disabled) },
} satisfies Record<string, { label: string; has(row: SkillRow): boolean }>;

export type View = keyof typeof VIEWS;

/** Rows come in the first of these orders, and a stable sort keeps that among equals. */
export const ORDERS = {
  id: { label: "Name", compare: () => 0 },
  size: { label: "Largest first", compare: (a, b) => b.bytes - a.bytes },
  loads: { label: "Most loaded first", compare: (a, b) => (b.loads ?? -1) - (a.loads ?? -1) },
} satisfies Record<string, { label: string; compare(a: SkillRow, b: SkillRow): number }>;

export type Order = keyof typeof ORDERS;

/** How the page marks each severity of the audit's. */
export const LEVELS = { high: ["error", "High"], medium: ["warning", "Medium"], low: ["info", "Low"] } as const;
