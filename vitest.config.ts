import { defineConfig } from "vitest/config";
import { templates } from "./scripts/templates.js";
import { CheapestOrder } from "./test/support/sequencer.js";

export default defineConfig({
  plugins: [templates],
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/environment.ts",
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    // Each worker imports the source once, and keeps its warm command line from file to file.
    isolate: false,
    sequence: { sequencer: CheapestOrder },
    // Failures and a summary, without a line for each file and each slow test.
    reporters: "minimal",
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});
