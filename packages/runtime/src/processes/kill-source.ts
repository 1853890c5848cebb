import { MARK_VARIABLES } from "./marks.js";

/**
 * The source of a function `killLaunches(launches)`, for a program that is run from text and so can't import `Family`.
 * `launches` maps each launch's id to the pid of its worker, or to 0. On Linux it kills what has left the group too.
 */
export const KILL_LAUNCHES_SOURCE = `
const killLaunches = (launches) => {
  const { readdirSync, readFileSync } = require("node:fs");
  const attempt = (act) => { try { return act(); } catch {} };
  const kill = (pid) => attempt(() => process.kill(pid, "SIGKILL"));
  for (const pid of launches.values()) if (pid > 1) kill(process.platform === "win32" ? pid : -pid);
  if (process.platform !== "linux" || launches.size === 0) return;
  const marks = new Set([...launches.keys()].map((id) => "${MARK_VARIABLES.launch}=" + id));
  const isMarked = (pid) =>
    attempt(() => readFileSync("/proc/" + pid + "/environ", "latin1").split("\\0").some((each) => marks.has(each)));
  const killed = new Set();
  for (let before = -1; before < killed.size; ) {
    before = killed.size;
    for (const pid of readdirSync("/proc").map(Number)) {
      if (!(pid > 1) || killed.has(pid) || !isMarked(pid)) continue;
      killed.add(pid);
      kill(-pid);
      kill(pid);
    }
  }
};
`;
