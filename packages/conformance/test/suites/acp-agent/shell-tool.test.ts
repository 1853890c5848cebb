import { expect, test } from "vitest";
import { findShellTool, withCommand } from "../../../src/suites/acp-agent/check/shell-tool.js";

const tool = (name, types, required = Object.keys(types)) => ({
  name,
  schema: { properties: Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type }])), required },
});

test.each([
  [[tool("read", { path: "string" }), tool("Bash", { command: "string" })], "Bash", { command: "{command}" }],
  [[tool("exec_command", { cmd: "string", tty: "boolean" }, ["cmd"])], "exec_command", { cmd: "{command}" }],
  [[tool("shell", { command: "array" })], "shell", { command: ["sh", "-c", "{command}"] }],
  [
    [tool("runTerminalCommand", { command: "STRING", is_background: "BOOLEAN", workdir: "STRING" })],
    "runTerminalCommand",
    { command: "{command}", is_background: false, workdir: "." },
  ],
  [[tool("bash_in_background", { command: "string" }), tool("bash", { cmd: "string" })], "bash", { cmd: "{command}" }],
])("the shell tool is found by its name and its schema: %#", (offered, name, args) => {
  expect(findShellTool(offered)).toEqual({ name, args });
});

test("a tool is not taken for a shell by its name or its argument alone", () => {
  const offered = [tool("kill_shell", { id: "string" }), tool("str_replace_editor", { command: "string" })];
  expect(findShellTool([...offered, tool("publish", { script: "string" })])).toBeUndefined();
});

test("the user's arguments are added to those that the schema gives", () => {
  const found = findShellTool([tool("run", { cmd: "string" })], { name: "run", args: { escalate: true } });
  expect(withCommand(found.args, "sh '$&\"'")).toEqual({ cmd: "sh '$&\"'", escalate: true });
});
