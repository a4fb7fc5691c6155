import { createInterface } from "node:readline";
import { answer } from "./answer.mjs";

const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(SEEN_|PYTHONPATH$)/.test(name)));

for await (const line of createInterface({ input: process.stdin })) {
  const reply = answer(JSON.parse(line), { args: process.argv.slice(2), env });
  if (reply) console.log(JSON.stringify(reply));
}
