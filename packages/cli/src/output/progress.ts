import type { Progress, ReportFormat } from "@turnwire/conformance";

/** Prints the seed first, so that it survives whatever happens next, and then a counter if a person is watching. */
export function showProgress(
  format: ReportFormat,
  subject: string,
): { update(progress: Progress): void; clear(): void } {
  const { stdout, stderr } = process;
  let seedShown = false;
  const redraw = (text: string): void => {
    if (stderr.isTTY) stderr.write(`\r\u001b[K${text}`);
  };
  return {
    update({ seed, finished, planned }) {
      if (!seedShown)
        (format === "text" ? stdout : stderr).write(
          `Checking the ${subject} with seed ${seed}.\n${format === "text" ? "\n" : ""}`,
        );
      seedShown = true;
      redraw(finished === 0 ? "Waiting for the first turn" : `${finished} of ${planned} scenarios`);
    },
    clear: () => redraw(""),
  };
}
