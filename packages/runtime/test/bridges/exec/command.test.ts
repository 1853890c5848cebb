import { expect, test } from "vitest";
import { checkCommand } from "../../../src/bridges/exec/command.js";

const check = (line) => () => checkCommand(line.split(" "));

test.each([
  "bash -c -o pipefail {prompt}",
  "/bin/bash -co pipefail +x -O extglob -- {prompt}",
  "fish --command={prompt}",
  "su nobody -c {prompt}",
  "ssh box agent {prompt}",
  "timeout 9 /usr/bin/ssh box agent --ask={prompt}",
  "C:\\Windows\\cmd.exe /d /c agent {prompt}",
  "pwsh -NoProfile -Command agent {prompt}",
  "powershell agent {prompt}",
])("%s would give the prompt to a shell", (line) => {
  expect(check(line)).toThrow(/shell would run/);
});

test.each([
  "sh -c script sh {prompt}",
  "bash -c -o pipefail script {prompt}",
  "bash agent.sh --command={prompt}",
  "agent --shell bash {prompt}",
  "pwsh -File agent.ps1 -c {prompt}",
  "powershell -File agent.ps1 {prompt}",
  "tldr ssh {prompt}",
  "ssh box agent",
])("%s keeps it text", (line) => {
  expect(check(line)).not.toThrow();
});
