// The parts of zod that the command line uses. Passing on all of zod would put all of it, with its 60 translations,
// into the bundle that every host loads.
export { array, boolean, enum, int, literal, record, string, toJSONSchema, union, unknown } from "zod";
