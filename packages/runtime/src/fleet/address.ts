// Turns the user's options into those of the NATS client. No error here repeats a URL, since it may hold a password.
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { checkServerIdentity, type ConnectionOptions as TlsOptions } from "node:tls";
import { type ConnectionOptions, credsAuthenticator } from "@nats-io/transport-node";
import { HostError, messageOf } from "../base/errors.js";
import type { NatsOptions } from "./options.js";

/** The servers as HOST:PORT, with the credentials and the TLS settings. */
export function addressOf(options: NatsOptions): ConnectionOptions & { servers: string[] } {
  const urls = [options.servers].flat().flatMap((list) => list.split(",").map(parseUrl));
  const { username = "", password = "" } = urls.find((url) => url.username !== "") ?? {};
  const inUrl = password === "" ? { token: decode(username) } : { user: decode(username), pass: decode(password) };
  const given = options.user ?? options.token ?? options.credsFile;
  const { caFile, certFile, keyFile } = options.tls ?? {};
  // The NATS client ignores the URL's scheme, so `tls://` has to turn TLS on here.
  const secure = options.tls !== undefined || urls.some(({ protocol }) => protocol === "tls:");
  return {
    servers: urls.map(({ host }) => host),
    ...(given === undefined ? inUrl : { user: options.user, pass: options.password, token: options.token }),
    ...(options.credsFile !== undefined && { authenticator: credsIn(options.credsFile) }),
    ...(secure && {
      tls: {
        ca: textOf("caFile", caFile),
        cert: textOf("certFile", certFile),
        key: textOf("keyFile", keyFile),
        ...identityCheck(urls),
      },
    }),
  };
}

function parseUrl(text: string): URL {
  const whole = text.includes("://") ? text.trim() : `nats://${text.trim()}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  // A password with a bare / or # would be taken for the host, and then be shown.
  const isBare = url !== undefined && `${url.pathname}${url.search}${url.hash}`.length <= 1;
  if (isBare && url.hostname !== "" && ["nats:", "tls:"].includes(url.protocol)) return url;
  const fix = "Write nats://HOST:PORT or tls://HOST:PORT, and percent-encode any password in it.";
  throw new HostError("invalid_argument", `A NATS URL can't be read. ${fix}`);
}

/** For a server that is named by its address, the client would check the certificate against "localhost". */
function identityCheck(urls: URL[]): Pick<TlsOptions, "checkServerIdentity"> {
  const hosts = urls.map(({ hostname }) => hostname.replace(/^\[|\]$/g, ""));
  const unnamed = hosts.filter((host) => isIP(host) !== 0 || host === "localhost");
  return {
    checkServerIdentity(name, certificate) {
      const names = name === "localhost" && unnamed.length > 0 ? unnamed : [name];
      const mismatches = names.map((each) => checkServerIdentity(each, certificate));
      return mismatches.includes(undefined) ? undefined : mismatches[0];
    },
  };
}

function decode(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    return text;
  }
}

/** The file is read for each connection, so that it can be replaced before its JWT expires. */
function credsIn(file: string): ConnectionOptions["authenticator"] {
  const load = (): ReturnType<typeof credsAuthenticator> => {
    const text = `${textOf("credsFile", file)?.replaceAll("\r\n", "\n")}\n`;
    const authenticator = credsAuthenticator(Buffer.from(text));
    try {
      authenticator("nonce");
    } catch {
      throw new HostError("invalid_argument", `credsFile: ${file} doesn't hold a user's JWT and seed.`);
    }
    return authenticator;
  };
  let last = load();
  return (nonce) => {
    try {
      last = load();
    } catch {
      // The file may be half written just now, so the previous credentials are used.
    }
    return last(nonce);
  };
}

function textOf(option: string, file: string | undefined): string | undefined {
  try {
    return file && readFileSync(file, "utf8");
  } catch (error) {
    throw new HostError("invalid_argument", `${option}: ${messageOf(error)}.`);
  }
}
