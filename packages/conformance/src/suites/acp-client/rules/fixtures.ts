// The files and commands that the kit's agent asks a client for. The rules know them, and so what the answers must be.

export const FILE_TO_READ = "read-me.txt";
export const FILE_LINES = ["one", "twö", "three", "four"];

export const FILE_TO_REPLACE = "replace-me.txt";
export const FILE_TO_CREATE = "create-me.txt";
export const TEXT_TO_WRITE = "Olá, 世界\n";

/** The kit's command prints the value of this variable, and exits with `EXIT_CODE`. */
export const OUTPUT_VARIABLE = "TURNWIRE_OUTPUT";
export const EXIT_CODE = 3;
/** The limit falls inside a character of the long output, whichever end is kept. */
export const LONG_OUTPUT = `${"€".repeat(100)}end`;
export const OUTPUT_LIMIT = 50;
