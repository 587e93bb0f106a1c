import { defineConfig } from "vitest/config";
import { templateModule } from "./scripts/precompile.js";
import { CheapestOrder } from "./test/support/sequencer.js";

export default defineConfig({
  plugins: [
    {
      name: "templates",
      transform: (source, path) =>
        path.endsWith(".hbs") ? templateModule(source, path) : undefined,
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/environment.ts",
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    // Each worker imports the source once, and keeps its warm command line from file to file.
    isolate: false,
    sequence: { sequencer: CheapestOrder },
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});
