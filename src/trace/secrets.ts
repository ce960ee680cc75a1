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

const NAME_AND_SIGN = /(?<![\w-])(-{0,2}[A-Za-z][\w-]{0,60})\\?["']?[ \t]{0,3}[=:][ \t]{0,3}/g;
/** The opening quote and scheme, which stay, and then the value. */
const VALUE =
  /(\\?"(?:Bearer |Basic |DPoP )?)([^"\\\n]+)|('(?:Bearer |Basic |DPoP )?)([^'\n]+)|(Bearer |Basic |DPoP |)([^\s"'&,;\\}{[]+)/y;
const SCHEME_VALUE = /\b(Bearer|Basic|DPoP) (?=[\w.~+/-]{0,200}\d)[\w.~+/-]{12,}=*/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}@/g;
const KNOWN_TOKEN = /\b(?:sk-|gh[pousr]_|github_pat_|xox[abpr]-|AKIA|eyJ[\w-]{8,200}\.)[\w.-]{16,}/g;

/** Masks what looks like a credential in free text: `token=…`, `Bearer …`, a URL's password, known key forms. */
export function maskSecrets(text: string): string {
  let masked = "";
  let done = 0;
  for (const { 0: lead, 1: name = "", index } of text.matchAll(NAME_AND_SIGN)) {
    if (index < done || !isSecretName(name)) continue;
    VALUE.lastIndex = index + lead.length;
    const value = VALUE.exec(text);
    if (!value || /^(Bearer|Basic|DPoP)$/.test(value[0])) continue;
    masked += text.slice(done, value.index) + (value[1] ?? value[3] ?? value[5] ?? "") + REDACTED;
    done = VALUE.lastIndex;
  }
  return (masked + text.slice(done))
    .replace(SCHEME_VALUE, `$1 ${REDACTED}`)
    .replace(URL_PASSWORD, `$1${REDACTED}@`)
    .replace(KNOWN_TOKEN, REDACTED);
}
