export type { MaskedStream, Secrets } from "../base/secrets.js";
export type * from "../delegation/public.js";
export { type ServeOptions, serve } from "./serve.js";
export type { Handler, Turn } from "./turn.js";
