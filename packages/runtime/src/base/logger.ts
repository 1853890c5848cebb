/** A logger with pino's method signatures. A pino logger can be passed as it is. */
export type Logger = Record<"debug" | "info" | "warn" | "error", (fields: object, message: string) => void>;
