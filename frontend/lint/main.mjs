// Checks src/ against the import rules, and fails with a message for each breach.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { checkBoundaries } from "./boundaries.mjs";

const names = readdirSync("src", { recursive: true }).filter((name) => /\.tsx?$/.test(name));
const files = names.map((name) => [name.replaceAll(sep, "/"), readFileSync(join("src", name), "utf8")]);
const faults = checkBoundaries(Object.fromEntries(files));
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
