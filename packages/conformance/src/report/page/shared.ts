// What the command line needs to write a page of its own, in the look of the report.
export { Secrets } from "../../base/secrets/secrets.js";
export { markup, scriptData } from "../markup.js";
export { htmlDocument } from "./document.js";
export { FILTER_FORM_SCRIPT } from "./filter-form.js";
