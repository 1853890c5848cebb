/** JSON that is safe on a terminal too: JSON.stringify leaves the C1 controls as they are. */
export function json(value: unknown, indent = 2): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`;
}
