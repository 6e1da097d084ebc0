import type { Resource } from "../core/resource.ts";
import type { Session } from "../core/session.ts";
import { BoardFiles } from "./files.ts";
import { BOARD_FILES } from "./starter.ts";

const CONTENTS = {
  state: "The milestone, tasks, blockers and handover",
  decisions: "The ADRs",
  system: "The project's facts and rules",
};

export function boardResources({ workspace }: Session): Resource[] {
  return BOARD_FILES.map((file) => ({
    uri: `cockpit://${file}`,
    name: `get_${file}_resource`,
    description: CONTENTS[file],
    read: () => new BoardFiles(workspace).text(file) ?? "",
  }));
}
