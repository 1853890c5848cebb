/** The kit's one list of the words that mark a variable, a flag or a field of a URL's query as a secret. */
const SECRET_WORDS = [
  /(?<!GIT_CONFIG_)KEY(?!BOARD|LOG|MAP|RING|WORD)/i,
  /TOKEN(?!IZER)/i,
  /SECRET/i,
  /PASS(?:WORD|WD|PHRASE)/i,
  /[_-](?:PASS|PWD|PAT)$/i,
  /CREDENTIAL/i,
  /AUTH(?!OR(?!IZ)|[_-]?(?:TYPE|METHOD|MODE)$)/i,
];

/** A shorter value, such as "none", is a stand-in for a secret, and masking it would garble ordinary words. */
const MIN_SECRET_LENGTH = 6;

export const URL_PASSWORD = /(:\/\/[^\s/:@"\\]{0,256}:)([^\s/"\\]{1,1024})(?=@)/g;
const URL_TOKEN = /(:\/\/)([^\s/:@"\\]{16,1024})(?=@)/g;
const QUERY_FIELD = /([?&;]([\w.-]+)=)([^\s&;#]+)/g;

/** Replaces each secret in the URLs of a text: a password, a token in place of a user, or a secret field of a query. */
export function replaceUrlSecrets(text: string, replace: (secret: string) => string): string {
  return text
    .replace(URL_PASSWORD, (_, before, password) => before + replace(password))
    .replace(URL_TOKEN, (_, before, token) => before + replace(token))
    .replace(QUERY_FIELD, (whole, before, name, value) => (isSecret(name, value) ? before + replace(value) : whole));
}

export function isSecretName(name: string): boolean {
  return SECRET_WORDS.some((word) => word.test(name));
}

/** Whether a value may be a secret. `MAX_TOKENS=100000` and `AUTH_URL=https://example.com` are only settings. */
export function isSecret(name: string, value: string): boolean {
  if (!isSecretName(name) || value.trim().length < MIN_SECRET_LENGTH) return false;
  if (/TOKEN/i.test(name) && /^\d{1,7}$/.test(value)) return false;
  return !/^https?:\/\/[^/@?]+(?:\/[^?]{0,15})?$/.test(value);
}
