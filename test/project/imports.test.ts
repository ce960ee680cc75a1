import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";

/** Each folder may import from itself and from those before it. */
const LAYERS =
  "json spec trace schema session engine trackers rules input judge report wire record serve drive probe fuzz explain learn testing cli index.ts".split(
    " ",
  );
const CORE = LAYERS.slice(0, LAYERS.indexOf("input"));
const SRC = join(ROOT, "src");

const files = readdirSync(SRC, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts") && !path.includes("generated"))
  .map((path) => {
    const text = readFileSync(join(SRC, path), "utf8");
    return {
      path,
      layer: path.split(sep)[0],
      text,
      imports: ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName),
    };
  });

const layerOf = (file, specifier) => relative(SRC, join(SRC, dirname(file.path), specifier)).split(sep)[0];
const edges = files.flatMap((file) =>
  file.imports
    .filter((name) => name.startsWith("."))
    .map((name) => ({ file, name, to: layerOf(file, name) })),
);

test("every folder has a place in the order", () => {
  expect([...new Set(files.map(({ layer }) => layer))].filter((layer) => !LAYERS.includes(layer))).toEqual(
    [],
  );
});

test("imports go one way", () => {
  expect(edges.length).toBeGreaterThan(500);
  const upward = edges.filter(({ file, to }) => LAYERS.indexOf(to) > LAYERS.indexOf(file.layer));
  expect(upward.map(({ file, name }) => `${file.path} → ${name}`)).toEqual([]);
});

test("the probe and the fuzzer know nothing of the teaching server", () => {
  expect(
    edges.filter(({ file, to }) => to === "serve" && ["drive", "probe", "fuzz"].includes(file.layer)),
  ).toEqual([]);
});

test("the core has no I/O, clock or randomness", () => {
  const impure = files
    .filter(({ layer }) => CORE.includes(layer))
    .filter(
      ({ imports, text }) =>
        imports.some((name) => /^node:(?!crypto$|buffer$|util$)/.test(name)) ||
        /\b(Date\.now|new Date\(\)|Math\.random|randomUUID|performance\.now|process\.\w|setTimeout|await )/.test(
          text.replace(/"[^"\n]*"|\/\*.*?\*\/|\/\/[^\n]*/gs, ""),
        ),
    );
  expect(impure.map(({ path }) => path)).toEqual([]);
});
