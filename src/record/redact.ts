/** Takes credentials out of events before they are stored or shown. */
import { BoundedMap } from "../json/bounded-map.js";
import { textKey } from "../json/key.js";
import { decodeHeaderValue, HEADER } from "../spec/headers.js";
import type { Headers, TranscriptEvent } from "../trace/event.js";
import { isSecretName, maskSecrets, REDACTED } from "../trace/secrets.js";
import { editJson, type Editor } from "./json-edit.js";
import { zoneOf, type Zone } from "./zones.js";

/** A secret that was seen under its name is masked wherever it shows again, if it is this distinctive. */
const REMEMBERED = { count: 64, minLength: 8, maxLength: 4096 };
const MAX_TABLE = 10_000;
/** How often JSON inside a string inside JSON is looked into. */
const MAX_NESTING = 3;

const KEPT_HEADERS = new Set<string>([
  ...[HEADER.protocolVersion, HEADER.sessionId, HEADER.lastEventId, HEADER.method],
  ...["accept", "content-type", "origin", "www-authenticate"],
]);
const AUTH_SCHEME = /^[A-Za-z][\w-]{0,19} +(?=\S)/;
const OAUTH_CODE = /((?:^|[?&])code=)[^&\s]+/g;
const LOOKS_LIKE_JSON = /^\s*[{[]/;
/** An argument's name, and the header that its schema mirrors it into. */
const MIRRORED = /"([^"\\]{1,100})"\s*:\s*\{[^{}]{0,2000}?"x-mcp-header"\s*:\s*"([^"\\]{1,100})"/g;

export interface Redactor {
  /** The event with its credentials replaced. Give events in order. */
  event<Event extends TranscriptEvent>(event: Event): Event;
}

/** Whatever matches one of `patterns` is replaced too. */
export function createRedactor(patterns: readonly RegExp[] = []): Redactor {
  return new EventRedactor(patterns);
}

class EventRedactor implements Redactor {
  readonly #patterns: readonly RegExp[];
  readonly #secrets = new BoundedMap<string, string>(REMEMBERED.count);
  readonly #secretHeaders = new BoundedMap<string, true>(MAX_TABLE);
  /** The serial number of each HTTP+SSE endpoint that has a secret in its query. */
  readonly #endpoints = new BoundedMap<string, number>(MAX_TABLE);
  #endpointCount = 0;

  constructor(patterns: readonly RegExp[]) {
    this.#patterns = patterns.map(
      ({ source, flags }) => new RegExp(source, `${flags.replace(/[gy]/g, "")}g`),
    );
  }

  event<Event extends TranscriptEvent>(event: Event): Event {
    const { message, raw, stderr, http } = event;
    if (http) {
      const headers = this.#headers(http.headers);
      return { ...event, http: { ...http, ...("url" in http && { url: this.#url(http.url) }), headers } };
    }
    if (stderr !== undefined) return { ...event, stderr: this.#text(stderr) };
    if (raw !== undefined && event.sse?.event === "endpoint") return { ...event, raw: this.#endpoint(raw) };
    if (typeof message === "string") return { ...event, message: this.#text(message) };
    if (raw === undefined && (typeof message !== "object" || message === null)) return event;

    const text = raw ?? JSON.stringify(message);
    if (text.includes('"x-mcp-header"')) this.#noteMirrors(text);
    const edited = editJson(text, "protocol", this.#editor(0));
    // What is not a message gets no pointer, which would excuse it.
    if (edited === undefined) return { ...event, message: undefined, raw: this.#text(withoutCode(text)) };
    if (edited.pointers.length === 0) return event;
    const redacted = [...new Set([...(event.redacted ?? []), ...edited.pointers])];
    if (raw !== undefined) return { ...event, raw: edited.text, redacted };
    return { ...event, message: JSON.parse(edited.text) as unknown, redacted };
  }

  #editor(nesting: number): Editor<Zone> {
    return {
      enter: zoneOf,
      edit: (value, zone, isNumber) => {
        if (zone === "secret")
          return value === "" ? undefined : this.#secret(value, /^(Bearer|Basic|DPoP) +/i);
        if (zone === "kept" || isNumber) return undefined;
        const masked = this.#text(value, nesting);
        return masked === value ? undefined : masked;
      },
    };
  }

  /** Replaces a whole value but for its scheme, which rules read. */
  #secret(value: string, scheme?: RegExp): string {
    const kept = scheme?.exec(value)?.[0] ?? "";
    const secret = value.slice(kept.length);
    if (secret.length >= REMEMBERED.minLength && secret.length <= REMEMBERED.maxLength) {
      const copy = structuredClone(secret);
      this.#secrets.set(copy, copy);
    }
    return kept + REDACTED;
  }

  #text(text: string, nesting = 0): string {
    const holdsJson = nesting < MAX_NESTING && LOOKS_LIKE_JSON.test(text);
    let masked =
      (holdsJson ? editJson(text, "data", this.#editor(nesting + 1))?.text : undefined) ?? maskSecrets(text);
    for (const secret of this.#secrets.values()) masked = masked.replaceAll(secret, REDACTED);
    for (const pattern of this.#patterns) masked = masked.replace(pattern, (match) => match && REDACTED);
    return masked;
  }

  #headers(headers: Headers): Headers {
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name, this.#header(name, value)]),
    );
  }

  #header(name: string, value: string): string {
    if (KEPT_HEADERS.has(name) || value === "") return value;
    if (name.endsWith("authorization"))
      return /^bearer$/i.test(value) ? value : this.#secret(value, AUTH_SCHEME);
    if (isSecretName(name) || this.#secretHeaders.has(name)) return this.#secret(value);
    const plain = decodeHeaderValue(value) ?? value;
    const masked = this.#text(withoutCode(plain));
    if (masked === plain) return value;
    return plain === value ? masked : REDACTED;
  }

  /** A secret argument may travel in a header whose own name sounds harmless. */
  #noteMirrors(text: string): void {
    for (const [, argument = "", header = ""] of text.matchAll(MIRRORED)) {
      if (isSecretName(argument)) this.#secretHeaders.set(HEADER.paramPrefix + header.toLowerCase(), true);
    }
  }

  /** Two sessions whose endpoints differ only in a secret must still differ without it. */
  #endpoint(url: string): string {
    if (url.includes("?") && this.#text(url) !== url)
      this.#endpoints.set(queryKey(url), ++this.#endpointCount);
    return this.#url(url);
  }

  #url(url: string): string {
    const serial = this.#endpoints.get(queryKey(url));
    return this.#text(withoutCode(url)) + (serial === undefined ? "" : `&redacted=${serial}`);
  }
}

function queryKey(url: string): string {
  return textKey(url.slice(url.indexOf("?") + 1));
}

/** `code` is too common a name to be secret anywhere but in a query or a form, where OAuth puts it. */
function withoutCode(text: string): string {
  return text.replace(OAUTH_CODE, `$1${REDACTED}`);
}
