import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: fileURLToPath(new URL("..", import.meta.url)),
    // The other projects need ../shared, a browser or the registry; each has its own npm script.
    projects: [
      { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/{shared,browser,package}/**"] },
      { name: "shared", include: ["test/shared/**/*.test.ts"] },
      { name: "browser", include: ["test/browser/**/*.test.ts"] },
      { name: "package", include: ["test/package/**/*.test.ts"] },
    ].map((project) => ({ test: { ...project, testTimeout: 120_000, hookTimeout: 300_000 } })),
  },
});
