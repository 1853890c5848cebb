import { createHash } from "node:crypto";

const MAX_LENGTH = 64;
const HASH_LENGTH = 8;

/** MCP allows more in a tool's name than the model APIs do. This gives each tool a name that they accept. */
export class ToolNames {
  /** A tool keeps the name that it was given, since conversations and deny lists refer to it. */
  readonly #given = new Map<string, string>();
  readonly #taken = new Set<string>();

  /** Different names that would become the same one get a hash of the whole name at their end. */
  rename<Named extends { name: string }>(tools: Named[]): Named[] {
    const fresh = new Set(tools.map(({ name }) => name).filter((name) => !this.#given.has(name)));
    const claims = new Map<string, number>();
    for (const name of fresh) claims.set(shorten(name), (claims.get(shorten(name)) ?? 0) + 1);
    for (const name of fresh) {
      const short = shorten(name);
      const isFree = !this.#taken.has(short) && (short === name || claims.get(short) === 1);
      const given = isFree ? short : withHash(name);
      this.#given.set(name, given);
      this.#taken.add(given);
    }
    return tools.map((tool) => ({ ...tool, name: this.#given.get(tool.name) ?? tool.name }));
  }
}

function shorten(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, MAX_LENGTH) || "_";
}

function withHash(name: string): string {
  const hash = createHash("sha256").update(name).digest("hex").slice(0, HASH_LENGTH);
  return `${shorten(name).slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash}`;
}
