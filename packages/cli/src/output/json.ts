export { json } from "@turnwire/conformance/internal";
