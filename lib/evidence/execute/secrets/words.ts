// Secrets and variables that are recognised by their place among the words of a command.

import { programName } from "../../observe/programs.ts";
import { isReference, rewriteCommands } from "./shell_line.ts";
import { isSecretValue, MASK, maskText } from "./text.ts";

const SHELL = /^((ba|z|da|k|a|fi|t?c)?sh|su|cmd|pwsh|powershell)$/;
const SCRIPT_FLAG = /^(-[a-z]*c|\/[ck]|-command)$/i;
/** Such as `LR=1 python`, which is nothing but a shell line, whether `ssh`, `sbatch` or `watch` is to run it. */
const STARTS_LIKE_SHELL = /(^|[;&|(\n])[ \t]*(export\s+[A-Z_]\w*=|(env\s+)?[A-Z_][A-Z\d_]*=[^\s;,]+ +[\w./])/;

const ASSIGNMENT = /^(?<name>(?:\$env:|ALL,)?[A-Za-z_][\w.-]*\+?=)(?<value>.*)$/s;
/** Words after which a command has still to start, so that it may begin with assignments. */
const KEYWORDS = /^(if|then|elif|else|while|until|do|time|nohup|eval|!|\{)$/;
const SETS_VARIABLES = /^(env|sudo|cross-env|export|declare|typeset|local|readonly|set)$/;
/** Options of `env` and `sudo` whose value is the next word, and so is not the program. */
const TAKES_VALUE = /^(-[uCg]|--unset|--chdir|--user|--group)$/;
/** Options that pass a variable into a container or a job: `docker run -e NAME=value`. */
const PASSES_VARIABLE = /^(-e|--env|--export|--build-arg|--setenv)$/;
const VARIABLE_PASSED_INLINE =
  /^(?<name>(?:-e|--(?:env|export|build-arg|setenv)=)(?:ALL,)?[A-Z_][A-Z\d_]*=)(?<value>.*)$/s;

/** Its groups are all that comes before the value, the header's name, and the value. */
const HEADER = /^((?:-H|--header=)?([\w-]+): ?(?:(?:bearer|basic|token) )?)(.+)$/is;

/** The short option that gives the password, for the programs that have one. */
const PASSWORD_OPTIONS: [program: RegExp, option: string][] = [
  [/^(sshpass|mongo\w*|login|cqlsh)$/, "-p"],
  [/^ldap\w+$/, "-w"],
  [/^redis-cli$/, "-a"],
  [/^(zip|unzip|sqlcmd|bcp|ipmitool|mosquitto_\w+)$/, "-P"],
];
/** These take it only when it is joined to the option: `mysql -p db` asks for the password of `db`. */
const TAKES_JOINED_PASSWORD = /^(mysql\w*|mariadb[\w-]*|7z[ar]?|(un)?rar)$/;

/** A login as one word, whose first group stays: `me%password` for Samba, and `me/password@db` for Oracle. */
const JOINED_LOGINS: [program: RegExp, login: RegExp][] = [
  [/^(smb\w+|rpcclient)$/, /^([^%/]+%)(.+)$/s],
  [/^(sqlplus|sqlldr|(exp|imp)dp|rman)$/, /^((?:userid=)?\w+\/)(.+)$/s],
];
/** Programs that read a password from their input. */
const READS_PASSWORD = /--password-stdin|--with-token|--passphrase-fd|\bsudo +-\w*S|\b(chpasswd|passwd|kinit)\b/;

/** The positions of the words that set a variable, as opposed to arguments such as `lr=0.1`. */
function assignmentsIn(words: readonly string[]): Set<number> {
  const positions = new Set<number>();
  let isBeforeProgram = true;
  for (const [at, word] of words.entries()) {
    const previous = words[at - 1] ?? "";
    if (ASSIGNMENT.test(word)) {
      // To `sed`, `node` and others, `-e` gives a script, which is seldom in capitals.
      const isPassed = PASSES_VARIABLE.test(previous) && (previous !== "-e" || /^[A-Z_][A-Z\d_]*=/.test(word));
      // Its options make it hard to tell where the remote command starts, so capitals decide.
      const isRemote = programName(words[0]!) === "ssh" && /^[A-Z_][A-Z\d_]*=/.test(word);
      if (isBeforeProgram || isPassed || isRemote) positions.add(at);
    } else if (SETS_VARIABLES.test(programName(word)) && (word !== "set" || isBeforeProgram)) isBeforeProgram = true;
    else if (!KEYWORDS.test(word) && !word.startsWith("-") && !TAKES_VALUE.test(previous)) isBeforeProgram = false;
  }
  return positions;
}

function maskVariable(word: string, pattern: RegExp): string {
  const { name, value } = pattern.exec(word)!.groups!;
  return isReference(value!) ? word : name + MASK;
}

/** For an unknown program: `-pHunter2`, but not `-pthread`, `-pRv`, `-p8080:80` or `-pno:cacheprovider`. */
function looksLikePassword(value: string): boolean {
  const isOneWord = /^[^:=/]{4,}$/.test(value) && /[a-z]/i.test(value);
  const isFindAction = `-p${value}` === "-print0";
  return isOneWord && /^[A-Z]|[\d!@#%^*]/.test(value) && !isFindAction;
}

/** Capitals, small letters, digits and a symbol, as password rules demand. No name, path or setting has all four. */
function isStrongPassword(word: string): boolean {
  const kinds = [/[A-Z]/, /[a-z]/, /\d/, /[!#$%^&]/];
  return /^\w[\w!@#$%^&*+-]{7,}$/.test(word) && kinds.every((kind) => kind.test(word));
}

function isAmong(programs: ReadonlySet<string>, program: RegExp): boolean {
  return programs.values().some((name) => program.test(name));
}

/** Masks what an option gives, whether in the same word or in the one after `previous`. */
function maskOptionValue(word: string, previous: string, programs: ReadonlySet<string>): string | undefined {
  const isRunning = (program: RegExp): boolean => isAmong(programs, program);
  if (/^--?[\w.-]+$/.test(previous) && !word.startsWith("--") && isSecretValue(previous, word)) return MASK;
  for (const [program, option] of PASSWORD_OPTIONS) {
    if (previous === option && isRunning(program) && !isReference(word)) return MASK;
    if (word.startsWith(option) && isRunning(program) && !isReference(word.slice(2))) return option + MASK;
  }
  if (word.startsWith("-p") && !isReference(word.slice(2))) {
    if (isRunning(TAKES_JOINED_PASSWORD) || looksLikePassword(word.slice(2))) return `-p${MASK}`;
  }
  for (const [program, login] of JOINED_LOGINS) {
    const [, user, password] = isRunning(program) && login.exec(word) || [];
    if (user && !isReference(password!)) return user + MASK;
  }
  return maskNamedValue(word) ?? maskHeader(word, previous) ?? maskLogin(word, previous, isRunning(/^curl$/));
}

/** As one argument, a value runs to the end, spaces and all. */
function maskNamedValue(word: string): string | undefined {
  const [, name, value] = /^([\w.+-]+)=(.+)$/s.exec(word) ?? [];
  return name && isSecretValue(name, value!) ? `${name}=${MASK}` : undefined;
}

function maskHeader(word: string, previous: string): string | undefined {
  const isHeader = /^(-H|--header)$/.test(previous) || /^(-H|--header=|[A-Z])|^[\w-]+: /.test(word);
  const [, label, header, content] = HEADER.exec(word) ?? [];
  return isHeader && header && isSecretValue(header, content!) ? label + MASK : undefined;
}

/** `curl -u me:password`, but not `docker run -u 1000:1000`. */
function maskLogin(word: string, previous: string, isCurl: boolean): string | undefined {
  const followsOption = /^(-[uU]|--(proxy-)?user)$/.test(previous) || (isCurl && /^-[A-Za-z]+u$/.test(previous));
  const user = followsOption ? /^([^:/]*:)(.+)$/s : /^((?:-u|--user=)[^:/=]*:)(.+)$/s;
  const [, login, password] = user.exec(word) ?? [];
  if (!login || password!.startsWith("//") || isReference(password!)) return undefined;
  return isCurl || !/^\d+$/.test(password!) ? login + MASK : undefined;
}

/** As in `wandb login KEY`, `aws configure set aws_secret_access_key KEY` and OpenSSL's `-passin pass:PASSWORD`. */
function isPositionalSecret(words: readonly string[], at: number, programs: ReadonlySet<string>): boolean {
  const word = words[at]!;
  const previous = words[at - 1] ?? "";
  if (isReference(word) || word.startsWith("-")) return false;
  if (previous === "login") return /^[\w-]{20,}$/.test(word);
  if (/^-pass(in|out)$/.test(previous)) return word.startsWith("pass:");
  if (programs.has("openssl") && /^-[kK]$/.test(previous)) return true;
  if (programs.has("mysqladmin") && previous === "password") return true;
  if (programs.has("htpasswd") && at === words.length - 1) return words.some((it) => /^-\w*b/.test(it));
  // `-u me -p password`, but not a port, nor the database in `mysql -u me -p shop`.
  if (previous === "-p" && /^(-[uU]|--user(name)?)$/.test(words[at - 3] ?? "") && /^[\w-]+$|@/.test(words[at - 2]!)) {
    return !/^[\d.:]+$/.test(word) && !isAmong(programs, TAKES_JOINED_PASSWORD);
  }
  return words[at - 2] === "set" && !previous.includes("=") && isSecretValue(previous, word);
}

/** Masks the value of each variable that the command sets, and each argument that is named or placed as a secret. */
export function maskWords(words: readonly string[]): string[] {
  const assignments = assignmentsIn(words);
  const programs = new Set<string>();
  let isScriptDue = false;
  let hasShell = false;
  return words.map((word, at) => {
    const previous = words[at - 1] ?? "";
    isScriptDue ||= hasShell && SCRIPT_FLAG.test(previous);
    hasShell ||= SHELL.test(programName(word));
    if (/^[\w-]+$/.test(programName(previous)) && !previous.startsWith("-")) programs.add(programName(previous));

    if (isScriptDue && !word.startsWith("-")) {
      isScriptDue = false;
      hasShell = false;
      return maskShellLine(word);
    }
    if (assignments.has(at)) return maskVariable(word, ASSIGNMENT);
    if (VARIABLE_PASSED_INLINE.test(word)) return maskVariable(word, VARIABLE_PASSED_INLINE);
    if (isPositionalSecret(words, at, programs) || isStrongPassword(word)) return MASK;
    const masked = maskOptionValue(word, previous, programs);
    if (masked !== undefined) return masked;
    const [, option = "", rest = word] = /^(--[\w-]+=)(.*)$/s.exec(word) ?? [];
    return STARTS_LIKE_SHELL.test(rest) ? option + maskShellLine(rest) : maskText(word);
  });
}

function maskShellLine(line: string): string {
  const feedsPassword = READS_PASSWORD.test(line);
  return rewriteCommands(line, (words, isInput) => {
    // A line that is one word without quotes would come back here for ever, so it is treated as text.
    if (words[0] === line && !ASSIGNMENT.test(line)) return [maskText(line)];
    return maskWords(words).map((word, at) => feedsPassword && isInput[at] && !isReference(word) ? MASK : word);
  });
}
