/** What counts as a credential. The recorder redacts by it, and findings never quote one. */
export const REDACTED = "[REDACTED]";

const SECRET_NAME =
  /(passw(or)?d|passphrase|^pwd|secret|token|apikey|accesskey|privatekey|secretkey|credentials?|authorization|^auth|cookie|^jwt|^signature|^sig|codeverifier|assertion)$/;
/** Protocol values and paging marks that only sound like secrets. */
const NOT_SECRET = /(progress|page|next|continuation|pagination|cursor)token$/;

/** For member names, header names and query parameters, in any spelling: `apiKey`, `X-API-Key`, `api_key`. */
export function isSecretName(name: string): boolean {
  if (name.length > 100) return false;
  const plain = name.toLowerCase().replace(/[^a-z0-9]/g, "");
  return SECRET_NAME.test(plain) && !NOT_SECRET.test(plain);
}

const NAMED_VALUE =
  /([A-Za-z][\w-]{0,60})(\\?["']?[ \t]{0,3}[=:][ \t]{0,3}\\?["']?)((?:Bearer |Basic |DPoP )?)(?=([^\s"'&,;\\}{[]+))/g;
const SCHEME_VALUE = /\b(Bearer|Basic|DPoP) (?=[\w.~+/-]{0,200}\d)[\w.~+/-]{12,}=*/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}@/g;
const KNOWN_TOKEN = /\b(?:sk-|gh[pousr]_|github_pat_|xox[abpr]-|AKIA|eyJ[\w-]{8,200}\.)[\w.-]{16,}/g;

/** Masks what looks like a credential in free text: `token=…`, `Bearer …`, a URL's password, known key forms. */
export function maskSecrets(text: string): string {
  let masked = "";
  let done = 0;
  for (const match of text.matchAll(NAMED_VALUE)) {
    const [lead, name = "", , , value = ""] = match;
    if (match.index < done || !isSecretName(name)) continue;
    masked += text.slice(done, match.index + lead.length) + REDACTED;
    done = match.index + lead.length + value.length;
  }
  return (masked + text.slice(done))
    .replace(SCHEME_VALUE, `$1 ${REDACTED}`)
    .replace(URL_PASSWORD, `$1${REDACTED}@`)
    .replace(KNOWN_TOKEN, REDACTED);
}
