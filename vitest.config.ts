import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/{src,test}/**/*.test.ts", "test/**/*.test.ts"],
    // Tests wait for events, so these only bound a hang.
    testTimeout: 600_000,
    hookTimeout: 180_000,
    maxConcurrency: 4,
    // Node reads these certificates at every start, and the tests start it thousands of times.
    env: { NODE_EXTRA_CA_CERTS: "", TURNWIRE_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "" },
  },
});
