// Each way to install, in an empty folder outside the checkout. These take minutes and need a registry.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { pack } from "../../scripts/pack.js";
import { entryPoints } from "../../scripts/release/api-reports.js";
import { ROOT } from "../support/turnwire.js";
import { nextSteps, paste, pathWith } from "./shell.js";

const skipped = process.env.TEST_INSTALL !== "1";
const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
const CHECK = "NODE_EXTRA_CA_CERTS= npx --no turnwire check worker --strict --runs 5 -- turnwire reference worker";
const RUN = "npx --no turnwire run Hello -- node_modules/.bin/turnwire reference worker";

const filesOf = (folder, pattern) => readdirSync(folder, { recursive: true }).filter((file) => pattern.test(file));

function project(folder) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{"type":"module"}');
  return folder;
}

/** A repository of the working tree, so that what is not yet committed is tested too. */
async function repositoryIn(folder) {
  const repository = join(folder, "repository");
  const listed = execFileSync("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: ROOT, encoding: "utf8" });
  for (const file of listed.split("\0").filter((name) => name !== "" && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(repository, file));
  const commit = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Test";
  await paste(["git init -q", "git add -A", commit], repository);
  return repository;
}

/** Runs what the workflow runs, in a copy of what the user would commit. */
async function runWorkflow(folder, env = {}) {
  const checkout = scratch();
  await paste(["git init -q", "git add -A", `git checkout-index -a --prefix=${checkout}/`], folder);
  const steps = readFileSync(join(checkout, ".github/workflows/turnwire.yml"), "utf8").match(/(?<=- run: ).*/g);
  expect(await paste(steps, checkout, env)).toContain("PASS");
}

test("a git install asks for the SQLite that the runtime does", () => {
  expect(manifestOf(".").optionalDependencies.libsql).toBe(manifestOf("packages/runtime").optionalDependencies.libsql);
});

test("npm can read the root's dependencies, as it must in a git install", () => {
  expect(JSON.stringify(manifestOf("."))).not.toMatch(/"(workspace|catalog|link):/);
});

describe.skipIf(skipped)("from the tarballs (only in npm run test-install)", () => {
  let cwd = "";
  let cleanUp = () => {};
  afterAll(() => cleanUp());
  beforeAll(async () => {
    cwd = project(
      join(
        scratch((remove) => (cleanUp = remove)),
        "project",
      ),
    );
    pack(join(cwd, "turnwire-packages"));
    await paste("npm install --omit=optional --ignore-scripts ./turnwire-packages/*.tgz", cwd);
  });

  test("a worker is checked with no install script, no native module and no compiler", async () => {
    expect(filesOf(join(cwd, "node_modules"), /\.node$|binding\.gyp$|^typescript$/)).toEqual([]);
    expect(await paste(CHECK, cwd)).toContain("PASS");
  });

  test("a store that lacks its library says what to install", async () => {
    expect(await paste(`! ${RUN}`, cwd)).toContain("npm install libsql");
  });

  test("every entry point has types and loads, once its optional peers are there", async () => {
    const { typescript, "@types/node": types } = manifestOf(".").devDependencies;
    const libraries = ["protocol", "conformance", "runtime"];
    const names = libraries.flatMap((folder) =>
      entryPoints(folder).map(([path]) => `@turnwire/${folder}${path.slice(1)}`),
    );
    const core = ["@turnwire/protocol", "@turnwire/conformance", "@turnwire/runtime", "@turnwire/runtime/worker"];
    const imports = (list) => list.map((name, index) => `export * as m${index} from "${name}";\n`).join("");
    const tsc = "npx --no -- tsc --strict --module nodenext --target es2023 --lib esnext --types node";
    const misuse = `import { serve } from "@turnwire/runtime/worker";
      // @ts-expect-error A prompt is text, which an untyped library would not know.
      export const never = (): unknown => serve((turn) => turn.prompt.toFixed());`;
    writeFileSync(join(cwd, "core.ts"), imports(core) + misuse);
    writeFileSync(join(cwd, "all.ts"), imports(names));
    const peers = libraries.flatMap((folder) =>
      Object.entries(manifestOf(`packages/${folder}`).peerDependencies ?? {}),
    );
    await paste(
      [
        `npm install 'typescript@${typescript}' '@types/node@${types}'`,
        `${tsc} core.ts`,
        "node core.js",
        `npm install ${peers.map(([name, range]) => `'${name}@${range}'`).join(" ")}`,
        // The peers' own declarations are not ours to judge.
        `${tsc} --skipLibCheck all.ts`,
        "node all.js",
      ],
      cwd,
    );
    expect(await paste(RUN, cwd)).toContain("Hello");
  });

  test("a new Go worker's workflow passes", async () => {
    await paste("npx --no turnwire init worker --lang go ../go", cwd);
    const prefix = scratch();
    await runWorkflow(join(cwd, "../go"), { npm_config_prefix: prefix, PATH: pathWith(join(prefix, "bin")) });
  });
});

describe.skipIf(skipped)("by a git URL (only in npm run test-install)", () => {
  let cwd = "";
  let cleanUp = () => {};
  afterAll(() => cleanUp());
  beforeAll(async () => {
    const folder = scratch((remove) => (cleanUp = remove));
    const repository = await repositoryIn(folder);
    cwd = project(join(folder, "project"));
    await paste(`npm install turnwire@git+file://${repository}`, cwd);
  }, 900_000);

  test("it checks a worker, and runs one on a store", async () => {
    expect(filesOf(join(cwd, "node_modules/turnwire"), /\.node$|^config\.schema/)).toEqual(["config.schema.json"]);
    expect(await paste(CHECK, cwd)).toContain("PASS");
    expect(await paste(RUN, cwd)).toContain("Hello");
  });

  test("a bridge works after the command that it prints", async () => {
    // Its input ends before any turn, so the model is never called.
    const bridge = "npx --no turnwire worker model --base-url http://127.0.0.1:9/v1 --model none";
    const [command] = /npm install .*/.exec(await paste(`! ${bridge}`, cwd));
    expect(await paste([command, bridge], cwd)).toContain('"agent.ready"');
  });

  test("a new TypeScript worker passes by its printed steps, and in its workflow", async () => {
    const steps = nextSteps(await paste("npx --no turnwire init worker --lang ts my-worker", cwd));
    expect(steps[1]).toBe("  npx turnwire check worker --strict -- node my-worker/dist/worker.js");
    expect(await paste(steps, cwd)).toContain("You said: Hello");
    await runWorkflow(join(cwd, "my-worker"));
  });

  test("the guide's commands turn it into the libraries", async () => {
    const [, commands] = /```sh\n(cp -R .*?)```/s.exec(readFileSync(join(ROOT, "docs/installing.md"), "utf8"));
    writeFileSync(join(cwd, "host.js"), 'import { openHost } from "@turnwire/runtime"; console.log(openHost.name);');
    expect(await paste([commands, "npm ci", "node host.js", RUN], cwd)).toMatch(/openHost.*Hello/s);
  });
});

test.skipIf(skipped)(
  "a global install by a git URL, which npm would leave broken, is refused with the fix",
  async () => {
    const folder = scratch();
    const install = `npm install --global --prefix ${folder}/global git+file://${await repositoryIn(folder)}`;
    expect(await paste(`! ${install}`, folder)).toContain("npm run tarballs");
    expect(filesOf(folder, /^global.*turnwire/)).toEqual([]);
  },
);
