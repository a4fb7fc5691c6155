import type { Check } from "./check.js";
import { bodies } from "./checks/bodies.js";
import { commands } from "./checks/commands.js";
import { drift } from "./checks/drift.js";
import { hosts } from "./checks/hosts.js";
import { listing } from "./checks/listing.js";
import { packages } from "./checks/packages.js";
import { settings } from "./checks/settings.js";
import { shadows } from "./checks/shadows.js";
import { skills } from "./checks/skills.js";
import { trust } from "./checks/trust.js";
import { variables } from "./checks/variables.js";

/** In the order in which their findings are best mended. A fault that two of them see is the earlier one's. */
export const CHECKS: readonly Check[] = [
  settings,
  hosts,
  trust,
  packages,
  bodies,
  skills,
  drift,
  shadows,
  commands,
  variables,
  listing,
];
