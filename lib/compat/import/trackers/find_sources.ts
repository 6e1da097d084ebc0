// Which trackers a file or folder holds. The process may read only below the path that the user named.

import { basename, dirname, relative } from "pathe";
import { isFolder } from "../../../core/workspace.ts";
import { listFolder, statThroughLinks } from "../../../store/files.ts";
import { plainText, readInputText } from "../../../store/text_file.ts";
import type { Tally } from "../tally.ts";
import { readBeads, startsLikeBeads } from "./beads.ts";
import { readGitHub } from "./github.ts";
import { damaged, parseJson, type Source } from "./source.ts";
import { isInSpecs, readSpecKit } from "./spec_kit.ts";
import { readTaskMaster, taskMasterLists } from "./task_master.ts";

/** Where a tracker keeps its file, below a folder that the user may name instead. The first of each row is taken. */
const USUAL_FILES = [
  [".beads/issues.jsonl", "issues.jsonl", ".beads/beads.jsonl", "beads.jsonl"],
  [".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"],
];
const BACKLOG_HOMES = ["backlog", ".backlog", "."];
const BACKLOG_FOLDERS = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];
/** Such as `task-12 - Add-login.md`. */
const BACKLOG_NAME = /^\p{L}+-\d/u;
const HAS_ID = /^\s*---[ \t]*\n(?:.*\n){0,20}?id:/;

const isFile = (path: string): boolean => statThroughLinks(path)?.isFile ?? false;
const textAt = (path: string): string => plainText(readInputText(path)).replaceAll("\r", "\n");

/** `root` is the workspace's. Empty if the path holds no tracker. */
export async function findSources(path: string, root: string, tally: Tally): Promise<Source[]> {
  if (!isFolder(path)) return await sourcesInFile(path, root, tally);
  const usual = USUAL_FILES.flatMap((names) => names.map((name) => `${path}/${name}`).find(isFile) ?? []);
  const specs = isFolder(`${path}/specs`) ? `${path}/specs` : path;
  const features = [path, ...namesIn(specs).map((name) => `${specs}/${name}`)].map((folder) => `${folder}/tasks.md`);
  const sources = [];
  for (const file of [...usual, ...features.filter(isFile)]) {
    // Other programs use these names too, so a file that is no tracker's is passed over here.
    sources.push(...await sourcesInFile(file, root, tally, { isNamed: false }));
  }
  const backlog = findBacklog(path);
  if (backlog) sources.push(await backlogSource(path, backlog, root));
  return sources;
}

/** The task files of the first Backlog.md project below `path`, or else those directly in it. */
function findBacklog(path: string): TextFile[] | undefined {
  const homes = BACKLOG_HOMES.map((name) => name === "." ? path : `${path}/${name}`);
  const projects = homes.map((home) => BACKLOG_FOLDERS.flatMap((name) => backlogFiles(`${home}/${name}`)));
  return [...projects, backlogFiles(path)].find(isBacklog);
}

async function sourcesInFile(path: string, root: string, tally: Tally, { isNamed = true } = {}): Promise<Source[]> {
  const text = textAt(path);
  if (/\.md$/i.test(path)) {
    if (isBacklog([[path, text]])) return [await backlogSource(path, [[path, text]], root)];
    // A thread may quote a list of tasks.
    if (/^ball:/im.test(text)) return [];
    const feature = dirname(path) === root ? "" : basename(dirname(path));
    const tasks = readSpecKit(text, path, feature);
    if (tasks.length > 0) return [{ tracker: "Spec Kit", path, scope: "", tasks }];
    if (isInSpecs(path)) tally.unreadable.push(`${path}: it has no list of tasks`);
    return [];
  }
  if (/^(issues|beads)\.jsonl$/.test(basename(path)) || startsLikeBeads(text)) return [readBeads(text, path)];
  if (!/\.json$/i.test(path) && !/^\s*(\[|\{\s*\n)/.test(text)) return [];
  const document = parseJson(text, path);
  if (Array.isArray(document)) return isNamed ? [readGitHub(document, path)] : [];
  if (taskMasterLists(document).length > 0) {
    const scope = projectOf(dirname(path), /(\/\.taskmaster)?(\/tasks)?$/, root);
    return [{ tracker: "Task Master", path, scope, tasks: readTaskMaster(document, path) }];
  }
  if (!isNamed) return [];
  throw damaged(
    path,
    "it holds no list of tasks",
    "Name Task Master's tasks.json, or what `gh issue list --json` printed",
  );
}

/** The project that a tracker's folder belongs to. One repository may hold several, each counting from 1. */
function projectOf(folder: string, ownFolders: RegExp, root: string): string {
  return relative(root, folder.replace(ownFolders, ""));
}

/** With numbers in their order: `task-2` before `task-10`. */
function namesIn(folder: string): string[] {
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(9, "0"));
  const names = isFolder(folder) ? listFolder(folder).map(({ name }) => [padded(name), name] as const) : [];
  return names.sort(([a], [b]) => a < b ? -1 : 1).map(([, name]) => name);
}

type TextFile = [path: string, text: string];

/** A file is a task if its name or its front matter says so. Damage to one of them then does not hide it. */
function backlogFiles(folder: string): TextFile[] {
  if (!namesIn(folder).some((name) => BACKLOG_NAME.test(name))) return [];
  return namesIn(folder).filter((name) => /\.md$/i.test(name) && isFile(`${folder}/${name}`))
    .map((name): TextFile => [`${folder}/${name}`, textAt(`${folder}/${name}`)])
    .filter(([path, text]) => BACKLOG_NAME.test(basename(path)) || HAS_ID.test(text));
}

function isBacklog(files: TextFile[]): boolean {
  return files.some(([path, text]) => BACKLOG_NAME.test(basename(path)) && HAS_ID.test(text));
}

async function backlogSource(path: string, files: TextFile[], root: string): Promise<Source> {
  const { readBacklog } = await import("./backlog.ts");
  const scope = projectOf(dirname(files[0]![0]), /(\/\.?backlog)?(\/archive)?(\/(tasks|completed|drafts))?$/, root);
  return { tracker: "Backlog.md", path, scope, tasks: readBacklog(files) };
}
