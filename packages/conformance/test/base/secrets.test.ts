import { expect, onTestFinished, test, vi } from "vitest";
import { isSecret } from "../../src/base/secrets/names.js";
import { Secrets } from "../../src/base/secrets/secrets.js";
import { withheldNames, withoutSecrets } from "../../src/process/environment.js";

const KEY = "sk-made-up/0123456789+abcdefghij";

test.each(["OPENAI_API_KEY", "PGPASSWORD", "npm_config__authToken", "DB_PASS", "GH_PAT", "--client-secret"])(
  "%s names a secret",
  (name) => expect(isSecret(name, KEY)).toBe(true),
);

test.each([
  ["GIT_AUTHOR_NAME", "An Author"],
  ["GIT_CONFIG_KEY_0", "core.editor"],
  ["TOKENIZERS_PARALLELISM", "disabled"],
  ["MAX_TOKENS", "100000"],
  ["AUTH_URL", "https://example.com/login"],
  ["--auth-type", "openai"],
  ["OLDPWD", "/home/someone"],
  ["API_KEY", "none"],
])("%s=%s is a setting", (name, value) => expect(isSecret(name, value)).toBe(false));

test.each([
  [`a ${KEY} b`, "a [masked] b"],
  [`cut at the end: ${KEY.slice(0, 20)}`, "cut at the end: [masked]"],
  [`${KEY.slice(9)} cut at the start`, "[masked] cut at the start"],
  [`?key=${encodeURIComponent(KEY)}`, "?key=[masked]"],
  ["p@ss w0rd, alone", "[masked], alone"],
  ["amqp://guest:x1@unknown/", "amqp://guest:[masked]@unknown/"],
  ["redis://:a@b@unknown", "redis://:[masked]@unknown"],
  ["http://127.0.0.1:8080/a@b", "http://127.0.0.1:8080/a@b"],
])("%s is shown as %s", (text, shown) => {
  const secrets = new Secrets({ env: { A_KEY: KEY, DB: "postgres://me:p%40ss%20w0rd@db/main" } });
  expect(secrets.mask(text)).toBe(shown);
});

test.each([
  ["postgres://me:hunter2@db/main", "postgres://me:turnwire-placeholder@db/main"],
  ["https://0123456789abcdef0123@git.example/a", "https://turnwire-placeholder@git.example/a"],
  ["https://db.example/?user=me&password=hunter2", "https://db.example/?user=me&password=turnwire-placeholder"],
  ["ssh://git@git.example/a", "ssh://git@git.example/a"],
])("a subject inherits %s as %s, unless its variable is passed", (url, inherited) => {
  vi.stubEnv("SOME_URL", url);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect([withoutSecrets([]).SOME_URL, withoutSecrets(["SOME_URL"]).SOME_URL]).toEqual([inherited, url]);
  expect(withheldNames([]).includes("SOME_URL")).toBe(inherited !== url);
});
