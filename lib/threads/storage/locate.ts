import { compatFileNameOf } from "../../compat/names.ts";
import { namesADevice } from "../../platform/paths.ts";
import { statIfPresent } from "../../store/files.ts";
import { fileNameOf } from "../topic.ts";
import { readThreadFile, threadNames } from "./folder.ts";

/** The name of the file that holds a topic, or that would. One that Watercooler started is continued. */
export function locateTopic(folder: string, topic: string): string {
  const ownName = fileNameOf(topic);
  const compatName = compatFileNameOf(topic);
  const mayHaveOlderFile = compatName !== ownName && !namesADevice(compatName);
  if (mayHaveOlderFile && mayHold(`${folder}/${compatName}`, topic)) return compatName;
  if (statIfPresent(`${folder}/${ownName}`)) return ownName;

  const names = threadNames(folder);
  const namedByHand = names.find((name) => name.normalize("NFC") === `${topic}.md` && mayHold(`${folder}/${name}`));
  if (namedByHand) return namedByHand;
  // A second file that differs only in case could not be checked out on macOS or Windows.
  return names.find((name) => name.normalize("NFC").toLowerCase() === ownName) ?? ownName;
}

/** A file that cannot be read counts, so that whoever opens it hears why, and starts no second file beside it. */
function mayHold(path: string, topic?: string): boolean {
  try {
    const file = readThreadFile(path);
    return file?.isThread === true && (topic === undefined || file.topic === topic);
  } catch {
    return true;
  }
}
