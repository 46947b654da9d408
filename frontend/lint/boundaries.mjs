// The rules for what may import what in src/. Biome's cycle rule looks at single files, so it misses two features that
// need each other through different files, and its import patterns match the text of a path and not where it leads.
import { posix } from "node:path";
import { parseSync, Visitor } from "vite";

const SHARED = ["api", "lib", "ui"];

/** Lists every path that a file imports: for values or types, at once or lazily, by name or by a glob. */
function importsOf(file, text) {
  const found = [];
  const note = (node) => {
    if (!node) return;
    // Vite takes a template as a glob, with a star for each of its expressions.
    const path = node.quasis?.map((part) => part.value.cooked).join("*") ?? node.value;
    if (typeof path === "string") found.push({ path, line: text.slice(0, node.start).split("\n").length });
  };
  const noteSource = (node) => note(node.source);
  const { program, errors } = parseSync(file, text);
  if (errors.length > 0) throw new Error(`src/${file}: ${errors[0].message}`);
  new Visitor({
    ImportDeclaration: noteSource,
    ImportExpression: noteSource,
    ExportAllDeclaration: noteSource,
    ExportNamedDeclaration: noteSource,
    TSImportType: noteSource,
    CallExpression({ callee, arguments: [patterns] }) {
      const isGlob = callee.object?.type === "MetaProperty" && callee.property.name === "glob";
      if (isGlob) for (const pattern of patterns.elements ?? [patterns]) note(pattern);
    },
  }).visit(program);
  return found;
}

/** Gives an import's path from src/, or undefined for a package. */
function resolve(file, path) {
  if (path.startsWith(".")) return posix.join(posix.dirname(file), path);
  const fromRoot = /^(?:@|\/src)\/(.*)/.exec(path);
  return fromRoot ? posix.normalize(fromRoot[1]) : undefined;
}

/** Splits a path from src/ into its top folder, its feature if it is in one, and the rest. */
function locate(path) {
  const [layer, name, ...rest] = path.split("/");
  return { layer, feature: layer === "features" ? name : undefined, inner: rest.join("/") };
}

/** Says why an import is not allowed, or gives undefined. */
function faultOf(from, to) {
  if (SHARED.includes(from.layer) && !SHARED.includes(to.layer)) {
    return `${from.layer} may import only ${SHARED.join(", ")} and packages.`;
  }
  if (from.feature && !to.feature && !SHARED.includes(to.layer)) return "A feature must not import the frame.";
  if (!to.feature || to.feature === from.feature) return undefined;
  if (to.feature.includes("*")) {
    const isEntry = from.layer === "frame" && ["screen.tsx", "overlay.tsx"].includes(to.inner);
    return isEntry ? undefined : "Only the frame gathers features by a glob, and only their screens and overlays.";
  }
  const isIndex = /^(index(\.tsx?)?)?$/.test(to.inner);
  return isIndex ? undefined : `Import it from "@/features/${to.feature}", and export it from that index.`;
}

/** Describes cycles in a map from each feature to the features that it imports, each with one place that does so. */
function cyclesOf(uses) {
  const cycles = [];
  const finished = new Set();
  const visit = (feature, trail) => {
    if (trail.includes(feature)) {
      const ring = [...trail.slice(trail.indexOf(feature)), feature];
      const places = ring.slice(1).map((next, at) => `\n  ${uses.get(ring[at]).get(next)}`);
      cycles.push(`Features import each other: ${ring.join(" → ")}.${places.join("")}`);
    } else if (!finished.has(feature)) {
      for (const next of uses.get(feature)?.keys() ?? []) visit(next, [...trail, feature]);
      finished.add(feature);
    }
  };
  for (const feature of uses.keys()) visit(feature, []);
  return cycles;
}

/** Takes the text of each file by its path from src/, and gives one message for each breach of the rules. */
export function checkBoundaries(files) {
  const faults = [];
  const uses = new Map();
  for (const [file, text] of Object.entries(files)) {
    const from = locate(file);
    for (const { path, line } of importsOf(file, text)) {
      const target = resolve(file, path);
      if (target === undefined || target.startsWith("../")) continue;
      const to = locate(target);
      const place = `src/${file}:${line} imports "${path}".`;
      const fault = faultOf(from, to);
      if (fault) faults.push(`${place} ${fault}`);
      if (from.feature && to.feature && from.feature !== to.feature) {
        if (!uses.has(from.feature)) uses.set(from.feature, new Map());
        uses.get(from.feature).set(to.feature, place);
      }
    }
  }
  return [...faults, ...cyclesOf(uses)];
}
