/** Source that is mutated together, and the tests that run against it. All of those run in one process. */
export interface Part {
  source: string[];
  tests: string[];
  /** Leaves out what runs only as a module loads. In a rule, that is its text and its scenarios, not its checker. */
  ignoreStatic: boolean;
}

const KIT = "packages/conformance";
const RUNTIME = "packages/runtime";
const JUDGE_TESTS = ["judge", "judge-capabilities", "judge-delegation"].map((name) => `${KIT}/test/${name}.test.ts`);

export const PARTS: Record<string, Part> = {
  protocol: {
    source: ["packages/protocol/src"],
    tests: ["packages/protocol/test/*/*.test.ts"],
    ignoreStatic: false,
  },
  "worker-judge": {
    source: [`${KIT}/src/judge`],
    tests: [`${KIT}/test/worker-rules/*.test.ts`, ...JUDGE_TESTS],
    ignoreStatic: true,
  },
  "worker-rules": {
    source: [`${KIT}/src/rules/worker`],
    tests: [`${KIT}/test/worker-rules/*.test.ts`, ...JUDGE_TESTS],
    ignoreStatic: true,
  },
  "host-rules": {
    source: [`${KIT}/src/host-judge`, `${KIT}/src/rules/host`],
    tests: [`${KIT}/test/host-rules/*.test.ts`, `${KIT}/test/host-lint.test.ts`],
    ignoreStatic: true,
  },
  agent: {
    source: [`${RUNTIME}/src/core/agent`],
    tests: [`${RUNTIME}/test/core/agent/*.test.ts`],
    ignoreStatic: true,
  },
  supervisor: {
    source: [`${RUNTIME}/src/core/supervisor`, `${RUNTIME}/src/core/tree`, `${RUNTIME}/src/core/approvals`],
    tests: [`${RUNTIME}/test/core/supervisor/*.test.ts`],
    ignoreStatic: true,
  },
};
