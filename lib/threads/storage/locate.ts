import { fileNameOf, watercoolerNameOf } from "../topic.ts";
import { readThreadFile, threadNames } from "./folder.ts";

/** The name of the file that holds a topic, or that would. One that Watercooler started is continued. */
export function locateTopic(folder: string, topic: string): string {
  const [own, older] = [fileNameOf(topic), watercoolerNameOf(topic)];
  const olderFile = older === own ? undefined : readThreadFile(`${folder}/${older}`);
  if (olderFile?.isThread && olderFile.topic === topic) return older;
  if (readThreadFile(`${folder}/${own}`)) return own;
  const names = threadNames(folder);
  return names.find((name) =>
    name.normalize("NFC") === `${topic}.md` && readThreadFile(`${folder}/${name}`)?.isThread
  ) ??
    // A second file that differs only in case could not be checked out on macOS or Windows.
    names.find((name) => name.normalize("NFC").toLowerCase() === own) ?? own;
}
