import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { environmentOfProcess } from "../../src/processes/table.js";

test.runIf(process.platform === "linux")(
  "a process's environment is read as text, until the process ends",
  async () => {
    const env = { PATH: process.env.PATH, PASSWORD: "pässwört=1\n2" };
    const child = spawn("cat", [], { env });
    child.stdin.write("started");
    await once(child.stdout, "data");
    expect(environmentOfProcess(child.pid)).toEqual(env);
    child.stdin.end();
    await once(child, "close");
    expect(environmentOfProcess(child.pid)).toEqual({});
  },
);
