const MASK = "***";
/** Switches, and the tokens of a language model. */
const INNOCENT = "(?!-*(?:no|pad|eos|bos|unk|sep|cls|mask|stop|per|next)[_-])";
const SECRET_NAME = INNOCENT +
  "(?:\\w[\\w.-]{0,40}[_.-])?(?:token|secret|passw(?:or)?d|passphrase|pwd|auth|credentials?|" +
  "(?:api|access|secret|private|license|wandb|auth)[_-]?(?:key|token)|pgpassword)";
const VALUE = `(?:"[^"]*"|'[^']*'|[^\\s"'&;|]+)`;
const SECRET_FLAG = new RegExp(`^--?${SECRET_NAME}$`, "i");
const SECRET_VARIABLE = new RegExp(`^${SECRET_NAME}$|_KEY$`, "i");
const WHOLE_ASSIGNMENT = new RegExp(`^(-{0,2}${SECRET_NAME}=).+`, "is");
/** In each, the first group stays and the remainder is the secret. */
const SHAPES = [
  new RegExp(`((?<![\\w.-])-{0,2}${SECRET_NAME}(?:=|["']: ?))${VALUE}`, "gi"),
  new RegExp(`((?<!\\S)--?${SECRET_NAME} +)(?!-)${VALUE}`, "gi"),
  new RegExp(`(\\b[A-Z][A-Z\\d_]*_KEY=)${VALUE}`, "g"),
  /(\b(?:authorization: *(?:bearer |basic |token )?|bearer |x-api-key: *))[^\s"']+/gi,
  /((?<!\S)(?:-u|--user)[ =]["']?[^\s:"']+:)(?!\d+\b)[^\s"']+/g,
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /()\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|hf_(?=[A-Za-z]{30})|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{16,}/g,
];
/** A shorter value, such as `1` or `true`, would mask innocent words. */
const SECRET_LENGTH_MIN = 8;

/** Hides what looks like a secret, and the value of any variable that is named like one. */
export function maskSecrets(command: string[], env: Record<string, string>): string[] {
  const values = Object.entries(env)
    .filter(([name, value]) => isSecretName(name) && value.length >= SECRET_LENGTH_MIN)
    .map(([, value]) => value);
  return command.map((word, at) => {
    if (SECRET_FLAG.test(command[at - 1] ?? "") && !word.startsWith("--")) return MASK;
    if (/^(-u|--user)$/.test(command[at - 1] ?? "")) word = word.replace(/^([^:]+:)(?!\d+$).+/s, `$1${MASK}`);
    // Within a script the value ends at a space; as one argument it runs to the end.
    const whole = /^-[a-z]{0,2}c$/.test(command[at - 1] ?? "") ? word : word.replace(WHOLE_ASSIGNMENT, `$1${MASK}`);
    const known = values.reduce((text, value) => text.replaceAll(value, MASK), whole);
    return SHAPES.reduce((text, shape) => text.replace(shape, `$1${MASK}`), known);
  });
}

/** Whether a variable's name suggests that its value is a secret, which is then never shown. */
export function isSecretName(variableName: string): boolean {
  return SECRET_VARIABLE.test(variableName) && !/^(OLD)?PWD$/.test(variableName);
}
