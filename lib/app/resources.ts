import { boardResources } from "../board/resources.ts";
import type { Resource } from "../core/resource.ts";
import type { Session } from "../core/session.ts";
import { threadResources } from "../threads/records.ts";

export async function allResources(session: Session): Promise<Resource[]> {
  return [...boardResources(session), ...await threadResources(session)];
}
