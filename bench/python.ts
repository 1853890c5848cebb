// The Python SDK beside a bare loop and ACP's Python SDK. It uses the Python in .venv, which .ci/run sets up.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median, type Options, type Row, spread } from "./measure.js";
import { type Entrant, race } from "./peers/race.js";
import { rowsOf } from "./peers/rows.js";

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const PYTHON = process.env.PYTHON ?? path("../.venv/bin/python");
const TIME_IMPORT = "import asyncio, time; t = time.perf_counter(); import turnwire; print(time.perf_counter() - t)";

/** Runs Python with the SDK on its path, and with the bytecode cache that an installed package has. */
const python = (...args: string[]): string[] => [
  ...["env", "-u", "PYTHONDONTWRITEBYTECODE", `PYTHONPATH=${path("../sdks/python/src")}`, PYTHON],
  ...args,
];

export async function benchPython(options: Options): Promise<Row[]> {
  const setting = (file: string): Entrant["setting"] => ({ command: python(path(`python/${file}`)) });
  const entrants: Entrant[] = [
    { name: "turnwire", side: "floor", setting: setting("turnwire_worker.py") },
    { name: "bare JSON lines", side: "floor", setting: setting("bare_worker.py"), target: { atLeast: 0.5 } },
    { name: "ACP SDK", side: "acp", setting: setting("acp_agent.py"), target: { above: 1 } },
  ];
  const rows = rowsOf(
    "Python round trip",
    "turns/s",
    await race(entrants, { job: "turns", count: 3000 }, 3000, options),
  );

  const [program = "", ...args] = python("-c", TIME_IMPORT);
  const times = Array.from({ length: 2 * options.rounds }, () => 1000 * Number(execFileSync(program, args)));
  const what = "`import turnwire` after `import asyncio`, ms";
  return [...rows, { what, measured: spread(times, 1), target: "under 50", met: median(times) < 50 }];
}
