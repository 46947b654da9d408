// @vitest-environment node
import { expect, test } from "vitest";
import { checkBoundaries } from "./boundaries.mjs";

const waysToImport = [
  (path) => `import { a } from "${path}";`,
  (path) => `import "${path}";`,
  (path) => `import type { A } from "${path}";`,
  (path) => `type A = import("${path}").A;`,
  (path) => `export { a } from "${path}";`,
  (path) => `export * from "${path}";`,
  (path) => `const a = lazy(() => import("${path}"));`,
  (path) => `const a = import(\`${path}\`);`,
  (path) => `const a = import.meta.glob<A>(["${path}"]);`,
];

test("imports that run downwards and through an index pass", () => {
  const files = {
    "frame/App.tsx": `import "@/features/a"; import.meta.glob("../features/*/overlay.tsx");`,
    "features/a/deep/A.tsx": `import "../own"; import "@/features/b"; import "../../c/index"; import "@/ui";`,
    "features/b/index.ts": `import "@/features/c"; // import "@/features/a";`,
    "ui/Button.tsx": `import "react"; import "@/lib/store"; import "./tokens.css";`,
  };
  expect(checkBoundaries(files)).toEqual([]);
});

test.each([
  ["features/a/A.tsx", "@/features/b/inner", "from that index"],
  ["features/a/deep/A.tsx", "../../b/inner", "from that index"],
  ["frame/App.tsx", "@/features/b/inner", "from that index"],
  ["features/a/A.tsx", "../*/screen.tsx", "Only the frame"],
  ["frame/App.tsx", "../features/*/inner.tsx", "Only the frame"],
  ["features/a/A.tsx", "@/frame/screens", "must not import the frame"],
  ["ui/Button.tsx", "@/features/b", "ui may import only"],
  ["lib/screens.ts", "../features/*/screen.tsx", "lib may import only"],
  ["api/call.ts", "../frame/start", "api may import only"],
])("%s may not import %s in any way", (file, path, reason) => {
  for (const way of waysToImport) {
    expect(checkBoundaries({ [file]: way(path) }), way(path)).toEqual([expect.stringContaining(reason)]);
  }
});

test("a cycle of features is found although no file is in a cycle", () => {
  for (const way of waysToImport) {
    const files = {
      "features/a/One.tsx": `import "@/features/b";`,
      "features/b/Two.tsx": `import "@/features/c";`,
      "features/c/Three.tsx": `\n${way("@/features/a")}`,
    };
    expect(checkBoundaries(files)).toEqual([expect.stringMatching(/a → b → c → a.*Three\.tsx:2/s)]);
  }
});
