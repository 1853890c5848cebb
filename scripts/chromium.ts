import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The browser that `CHROMIUM` names, or else the first on the PATH. Undefined if there is none. */
export const CHROMIUM: string | undefined =
  process.env.CHROMIUM ||
  ["chromium", "google-chrome", "chromium-browser"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** Starts it headless, with a new profile. Playwright turns its background networking off. */
export function launchChromium(): Promise<Browser> {
  if (CHROMIUM === undefined) throw new Error("Chromium is not on the PATH. Install it, or name it in CHROMIUM.");
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
