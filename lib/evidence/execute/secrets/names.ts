/** A name that has one of these words anywhere is a secret's: `SECRET_KEY_BASE`, `PGPASSWORD`, `api_key_2`. */
const SECRET_ANYWHERE = /(passw(or)?d|passphrase|secret|credentials?|(api|access|private)_?key)(_|$)/;

/** These have other meanings too, so they count only at the end: `--db-pass`, but not `--pass-rate`. */
const SECRET_ENDING =
  /(token|(^|_)((src|dest)?(store|key)pass|pass|pwd?|auth|authorization|bearer|creds|cookie|sig|signature|jwt|pat|dsn|connection_string)|_key)$/;

/** Addresses that usually hold a password, or serve as one. */
const SECRET_ADDRESS = /(^|_)(database|db|redis|mongo(db)?|webhook)_ur[il]$/;

const INNOCENT = [
  // Switches, and what says where a secret is.
  /^(no|skip|disable|ask)_/,
  /_(file|path|dir|name|env|stdin)$/,
  // The tokens of a language model.
  /(^|_)(pad|eos|bos|unk|sep|cls|mask|stop|start|end|per|next|max|min|special)_token$/,
  // The keys of tables and dictionaries.
  /(^|_)(sort|primary|foreign|partition|group|index|cache|public|label|text|input|output|target|metric|data)_key$/,
  // The passes of an algorithm.
  /(^|_)(first|second|single|two|multi|forward|backward|low|high)_pass$/,
];

/** `--clientSecret`, `X-Client-Secret` and `client.secret2` all end in `client_secret`. */
function inSnakeCase(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase().match(/[a-z]+/g) ?? [];
  return words.join("_");
}

/** Whether the name of an option, header, field or parameter says that its value is a secret. */
export function namesSecret(name: string): boolean {
  const words = inSnakeCase(name);
  if (INNOCENT.some((pattern) => pattern.test(words))) return false;
  return SECRET_ANYWHERE.test(words) || SECRET_ENDING.test(words);
}

/** Whether a variable's name suggests that its value is a secret, which is then never shown. */
export function isSecretName(variableName: string): boolean {
  if (/^(OLD)?PWD$/.test(variableName)) return false;
  const words = inSnakeCase(variableName);
  // Variables often end in what they are for, as `GITHUB_TOKEN_CI` does.
  const isQualifiedToken = /_token_(?!len|limit|count|size|budget|id|file|path)/.test(words);
  return namesSecret(variableName) || isQualifiedToken || SECRET_ADDRESS.test(words);
}
