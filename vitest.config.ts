import { availableParallelism } from "node:os";
import { configDefaults, defineConfig } from "vitest/config";

const testFiles = (suffix: string): string[] => [`packages/*/{src,test}/**/*${suffix}`, `test/**/*${suffix}`];

export default defineConfig({
  test: {
    // Tests wait for events, so these limits only end a test that hangs.
    testTimeout: 600_000,
    hookTimeout: 180_000,
    maxConcurrency: 4,
    // Many tests wait for other processes, so even two cores have room for two files at once.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Node loads built code several times faster than Vite transforms it.
    server: { deps: { external: [/\/packages\/\w+\/(dist|generated)\//] } },
    // Node reads these certificates at every start, and the tests start it thousands of times.
    env: { NODE_EXTRA_CA_CERTS: "", TURNWIRE_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "" },
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: testFiles(".test.ts"),
          exclude: [...configDefaults.exclude, ...testFiles(".slow.test.ts")],
        },
      },
      { extends: true, test: { name: "slow", include: testFiles(".slow.test.ts") } },
      {
        extends: true,
        test: { name: "install", include: ["test/release/install.test.ts"], env: { TEST_INSTALL: "1" } },
      },
    ],
  },
});
