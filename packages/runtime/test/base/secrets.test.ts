import fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../src/base/secrets.js";

const KEY = "sk-sk-0123456789";
const ODD = `pä ss/w+rd"<&>'\\0123456789`;
const base64 = (text) => Buffer.from(text).toString("base64");
const texts = fc
  .array(fc.constantFrom(KEY, "s", "sk-", "sk-sk-0", " ", "x", "\n"))
  .map((parts) => `${parts.join("")}.`);
const sizes = fc.infiniteStream(fc.integer({ min: 1, max: 20 }));

function streamed(text, lengths, pause) {
  const stream = new Secrets({ KEY }).stream();
  let shown = "";
  for (let at = 0; at < text.length; ) {
    const size = lengths.next().value;
    shown += stream.add(text.slice(at, at + size)) + (pause ? stream.release() : "");
    at += size;
  }
  return shown + stream.end();
}

test("however a text is cut into pieces, a stream masks each secret and keeps all else", () => {
  const property = fc.property(texts, sizes, (text, lengths) => {
    expect(streamed(text, lengths, false)).toBe(text.replaceAll(KEY, "[secret:KEY]"));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a stream that pauses shows three characters of a secret at most, and repeats nothing", () => {
  const property = fc.property(texts, sizes, (text, lengths) => {
    const pattern = text.replace(".", "\\.").split(KEY).join("(s|sk|sk-)?\\[secret:KEY\\]");
    expect(streamed(text, lengths, true)).toMatch(new RegExp(`^${pattern}$`));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["as it is", ODD],
  ["in JSON", JSON.stringify({ ODD })],
  ["in JSON twice", JSON.stringify(JSON.stringify(ODD))],
  ["in ASCII JSON", JSON.stringify(ODD).replace("ä", "\\u00e4")],
  ["in a URL", `https://example.com/?k=${encodeURIComponent(ODD)}`],
  ["in a form", `${new URLSearchParams({ ODD })}`],
  ["in hex", Buffer.from(ODD).toString("hex")],
  ...["", "a:", "ab:", "abc:"].map((user) => [`in base64 after "${user}"`, base64(`${user}${ODD}\n`)]),
])("a secret is masked and restored %s", (_, text) => {
  const secrets = new Secrets({ ODD });
  const masked = secrets.mask(text);
  expect(masked).toMatch(/^.{0,24}\[secret:ODD(:[\w-]+)?\].{0,6}$/);
  expect(secrets.mask(masked)).toBe(masked);
  expect(secrets.unmask(masked)).toBe(text);
  expect(JSON.parse(secrets.unmaskJson(secrets.json({ [text]: [text] })))).toEqual({ [text]: [text] });
});

test("a secret is masked when it is wrapped, cut short or quoted in part", () => {
  const PEM = "-----BEGIN KEY-----\nAAAABBBBCCCCDDDD\nEEEEFFFFGGGGHHHH\n-----END KEY-----";
  const secrets = new Secrets({ KEY, PEM, URL: "postgres://app:made-up%21password@db/prod" });
  expect(secrets.mask("a sk-sk-012\r\n  3456789 b")).toBe("a [secret:KEY] b");
  expect(secrets.maskCut("a sk-sk-012345")).toBe("a [secret:KEY]");
  expect(secrets.mask("> EEEEFFFFGGGGHHHH")).toBe("> [secret:PEM:line-3]");
  expect(secrets.mask("bad made-up!password")).toBe("bad [secret:URL:password-decoded]");
});

test("only the variables that the host names are secret, and a short one is reported", () => {
  const env = { TURNWIRE_SECRETS: "PLAIN,PIN,UNSET", PLAIN: KEY, PIN: "1234", API_KEY: "a".repeat(20) };
  const secrets = Secrets.fromEnvironment(env);
  expect(secrets.mask(`${KEY} 1234 ${env.API_KEY}`)).toBe(`[secret:PLAIN] 1234 ${env.API_KEY}`);
  expect(secrets.tooShort).toEqual(["PIN"]);
});
