import { unescape as decodeUrl } from "node:querystring";

/** A part of a secret, such as one line of a private key, is masked on its own from this length on. */
const MIN_PART_UNITS = 12;

/**
 * The ways in which programs commonly write a value, each with a label for its mask. The value itself comes first,
 * and has an empty label. Two labels may have the same text.
 */
export function spellingsOf(value: string): [label: string, text: string][] {
  const json = inJson(value);
  const url = encodeURIComponent(value);
  const strictUrl = url.replace(/[!'()*]/g, (char) => `%${hexOf(char, 2).toUpperCase()}`);
  const markup = value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const hex = Buffer.from(value).toString("hex");
  const unicodeEscape = (char: string): string => `\\u${hexOf(char, 4)}`;
  return [
    ["", value],
    ["json", json],
    ["json-slashes", json.replaceAll("/", "\\/")],
    ["json-ascii", json.replace(/[^ -~]/g, unicodeEscape)],
    ["json-html", json.replace(/[<>&]/g, unicodeEscape)],
    ["json-twice", inJson(json)],
    ["quoted", json.replaceAll('\\"', '"')],
    ["single-quoted", json.replaceAll('\\"', '"').replaceAll("'", "\\'")],
    ["shell", value.replaceAll("'", "'\\''")],
    ["shell-escaped", value.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]/g, "\\$&")],
    ["url", url],
    ["url-strict", strictUrl],
    ["url-lower", strictUrl.replace(/%../g, (code) => code.toLowerCase())],
    ["url-path", strictUrl.replaceAll("%2F", "/")],
    ["url-whole", encodeURI(value)],
    ["form", new URLSearchParams({ v: value }).toString().slice("v=".length)],
    ["form-strict", strictUrl.replaceAll("%20", "+")],
    ["xml", markup],
    ["html", markup.replaceAll('"', "&quot;").replaceAll("'", "&#39;")],
    ["html-hex", markup.replaceAll('"', "&quot;").replaceAll("'", "&#x27;")],
    ["hex", hex],
    ["hex-upper", hex.toUpperCase()],
    ...inBase64(value, "base64"),
    ...inBase64(value, "base64url"),
    ...partsOf(value),
  ];
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function hexOf(char: string, digits: number): string {
  return char.charCodeAt(0).toString(16).padStart(digits, "0");
}

/**
 * Base64 writes three bytes at a time, so a value inside a longer text has three spellings, depending on its offset.
 * Each leaves out the characters at its ends that also depend on the neighbouring bytes.
 */
function inBase64(value: string, encoding: "base64" | "base64url"): [string, string][] {
  const bytes = Buffer.from(value);
  const inside = [0, 1, 2].map((offset): [string, string] => {
    const text = Buffer.concat([Buffer.alloc(offset), bytes]).toString(encoding);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)];
    return [`${encoding}-${offset}`, text.slice(from, to)];
  });
  return [[encoding, bytes.toString(encoding)], ...inside];
}

/** A program may quote only what matters: the password of a URL, the token of a header, or one line of a key. */
function partsOf(value: string): [string, string][] {
  const password = /^[\w+.-]+:\/\/[^/:@\s]*:([^/\s]+)@/.exec(value)?.[1] ?? "";
  const lines = value.includes("\n") ? value.split("\n").map((line) => line.trim()) : [];
  const parts: [string, string][] = [
    ["password", password],
    ["password-decoded", decodeUrl(password)],
    ["token", /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1] ?? ""],
    ...lines.map((line, index): [string, string] => [`line-${index + 1}`, line]),
  ];
  return parts.filter(([, text]) => text.length >= MIN_PART_UNITS && !text.startsWith("-----"));
}
