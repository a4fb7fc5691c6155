import { lineOfJsonPath, parseJsonc } from "../../base/jsonc.js";
import { entriesAt, textAt } from "../../base/records.js";
import type { Spot, Tally } from "./tally.js";
import type { UiLibrary } from "./types.js";

/** By role, each library's name and its packages. One that ends in `*` is a prefix. */
const KNOWN: Record<UiLibrary["role"], Record<string, string>> = {
  components: {
    "Angular Material": "@angular/material",
    "Ant Design": "antd ant-design-vue",
    "Ark UI": "@ark-ui/*",
    "Base UI": "@base-ui/* @base-ui-components/*",
    "Bits UI": "bits-ui",
    Blueprint: "@blueprintjs/core",
    Bootstrap: "bootstrap react-bootstrap bootstrap-vue* reactstrap",
    Bulma: "bulma",
    Carbon: "@carbon/react carbon-components*",
    "Chakra UI": "@chakra-ui/*",
    daisyUI: "daisyui",
    "Element Plus": "element-plus",
    "Floating Vue": "floating-vue",
    Flowbite: "flowbite*",
    "Fluent UI": "@fluentui/*",
    "Headless UI": "@headlessui/*",
    HeroUI: "@heroui/* @nextui-org/*",
    Ionic: "@ionic/*",
    Mantine: "@mantine/core",
    "Material UI": "@mui/material @material-ui/core",
    "Melt UI": "@melt-ui/* melt",
    "Naive UI": "naive-ui",
    "Nuxt UI": "@nuxt/ui",
    Polaris: "@shopify/polaris",
    Prime: "primevue primereact primeng",
    Primer: "@primer/react @primer/css",
    Quasar: "quasar",
    "Radix UI": "radix-ui @radix-ui/*",
    "React Aria": "react-aria react-aria-components",
    "Reka UI": "reka-ui radix-vue",
    Shoelace: "@shoelace-style/*",
    Skeleton: "@skeletonlabs/*",
    Starlight: "@astrojs/starlight",
    Vuetify: "vuetify",
  },
  styling: {
    Emotion: "@emotion/*",
    Less: "less",
    "Panda CSS": "@pandacss/*",
    Sass: "sass sass-embedded node-sass",
    "styled-components": "styled-components",
    StyleX: "@stylexjs/*",
    "Tailwind CSS": "tailwindcss @tailwindcss/* @nuxtjs/tailwindcss",
    UnoCSS: "unocss @unocss/*",
    "vanilla-extract": "@vanilla-extract/*",
  },
  icons: {
    "Font Awesome": "@fortawesome/*",
    Heroicons: "@heroicons/*",
    Iconify: "@iconify/* @iconify-json/*",
    Lucide: "lucide* @lucide/*",
    "Material Icons": "@mui/icons-material",
    Phosphor: "@phosphor-icons/*",
    "React Icons": "react-icons",
    "Tabler Icons": "@tabler/icons*",
  },
  motion: {
    "Anime.js": "animejs",
    GSAP: "gsap",
    Lottie: "lottie-* @lottiefiles/*",
    Motion: "motion motion-v framer-motion",
    "React Spring": "react-spring @react-spring/*",
    "VueUse Motion": "@vueuse/motion",
  },
};

const SHADCN = "shadcn/ui";

function belongsTo(packages: string, module: string): boolean {
  return packages
    .split(" ")
    .some((name) => `${module}/`.startsWith(name.endsWith("*") ? name.slice(0, -1) : `${name}/`));
}

function knownLibraries(): (Pick<UiLibrary, "name" | "role"> & { owns(module: string): boolean })[] {
  return [
    // Its components are copied into the project.
    { name: SHADCN, role: "components", owns: (module) => module.includes("components/ui/") },
    ...Object.entries(KNOWN).flatMap(([role, libraries]) =>
      Object.entries(libraries).map(([name, packages]) => ({
        name,
        role: role as UiLibrary["role"],
        owns: (module: string) => belongsTo(packages, module),
      })),
    ),
  ];
}

/** Adds to `declared` the libraries that a `package.json` depends on, or that a `components.json` is for. */
export function readManifest(path: string, text: string, declared: Map<string, Spot>): void {
  const data = parseJsonc(text, path);
  const add = (name: string, keys: string[]): void => {
    if (!declared.has(name)) declared.set(name, { path, line: lineOfJsonPath(text, keys) ?? 1 });
  };
  if (textAt(data, "$schema")?.includes("shadcn")) add(SHADCN, ["$schema"]);
  const dependencies = ["dependencies", "devDependencies", "peerDependencies"].flatMap((section) =>
    entriesAt(data, [section]).map(([name]): [string, string] => [section, name]),
  );
  for (const { name, owns } of knownLibraries()) {
    const keys = dependencies.find(([, module]) => owns(module));
    if (keys) add(name, keys);
  }
}

/** `imports` is by module. */
export function librariesOf(declared: Map<string, Spot>, imports: Tally): UiLibrary[] {
  return knownLibraries().flatMap(({ name, role, owns }) => {
    const spot = declared.get(name);
    if (!spot) return [];
    const count = [...imports].reduce((sum, [module, entry]) => sum + (owns(module) ? entry.count : 0), 0);
    return { name, role, ...spot, count };
  });
}
