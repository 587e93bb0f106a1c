// `npm run bench`, or `npm run bench -- gate` for one part.
import { machine } from "./measure.js";

const PARTS = ["check", "history", "scale", "gate", "rust-gate", "go-gate", "drift", "verify"];

const wanted = process.argv.slice(2);
const unknown = wanted.find((part) => !PARTS.includes(part));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from ${PARTS.join(", ")}.`);
  process.exit(2);
}
console.log(machine());
for (const part of wanted.length > 0 ? wanted : PARTS) await import(`./${part}.js`);
