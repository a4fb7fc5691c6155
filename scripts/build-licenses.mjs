// The licences of the packages that the bundles hold. Paths start at the checkout's root.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** For a package that declares the MIT licence and ships no copy of it. */
function standardLicense({ name, license, author }) {
  if (license !== "MIT" || typeof author !== "string")
    throw new Error(`${name} is bundled but ships no licence file (it declares ${license})`);
  const own = readFileSync("LICENSE", "utf8");
  const terms = own.slice(own.indexOf("Permission is hereby granted")).trim();
  return `By ${author}. The package declares the MIT licence, whose terms are:\n\n${terms}`;
}

function licenseSection(dir) {
  const manifest = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const { name, version } = manifest;
  const files = readdirSync(dir).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.sort().map((file) => readFileSync(join(dir, file), "utf8").trim());
  if (texts.length === 0) texts.push(standardLicense(manifest));
  return `## ${name} ${version}\n\n~~~~text\n${texts.join("\n\n")}\n~~~~\n`;
}

function packagesIn(outputs) {
  const dirs = outputs
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return [...new Set(dirs)];
}

/** For a file that is copied away from the list of licences. */
export function licenseComments(output) {
  return packagesIn([output])
    .map((dir) => `\n/*\n${licenseSection(dir)}*/\n`)
    .join("");
}

export function licenseList(metafiles) {
  const outputs = metafiles.flatMap((metafile) => Object.values(metafile.outputs));
  const sections = packagesIn(outputs).map(licenseSection).sort();
  return ["# Third-party licences\n\nThe files in `lib/` include code from these packages.\n", ...sections].join("\n");
}
