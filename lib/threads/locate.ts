import { readThreadFile, surveyFolder, threadNames } from "./folder.ts";
import type { Home } from "./home.ts";
import { fileNameOf } from "./topic.ts";

/** The name of the file that holds a topic, or that would. Watercooler names files by other rules than ours. */
export function locateTopic({ folder, cache }: Home, topic: string): string {
  const own = fileNameOf(topic);
  if (readThreadFile(`${folder}/${own}`)) return own;
  const names = threadNames(folder);
  return names.find((name) => name.normalize("NFC") === `${topic}.md` && !/^(index|readme)\.md$/i.test(name)) ??
    surveyFolder(folder, cache).files.find((file) => file.topic === topic)?.name ??
    // A second file that differs only in case could not be checked out on macOS or Windows.
    names.find((name) => name.normalize("NFC").toLowerCase() === own) ?? own;
}
