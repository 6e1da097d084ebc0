// @ts-types="@modelcontextprotocol/sdk/types"
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import { allResources } from "../app/resources.ts";
import { asCockpitError } from "../base/errors.ts";
import type { Resource } from "../core/resource.ts";
import { type Caller, Session } from "../core/session.ts";
import { watchRecords } from "../core/watch.ts";
import type { Connection } from "./connection.ts";

const RESOURCE_NOT_FOUND = -32002;
const SETTLE_MS = 10;

/** Serves each feature's files as resources, and tells subscribers when one changes, whoever changed it. */
export function serveResources(connection: Connection, caller: Caller): void {
  async function resources(): Promise<Resource[]> {
    const session = new Session(caller, { operation: "resources", input: {} });
    session.refresh();
    return await allResources(session);
  }
  async function read(uri: string): Promise<string | undefined> {
    return await (await resources()).find((resource) => [resource.uri, decodeURI(resource.uri)].includes(uri))?.read();
  }
  const stateOf = (uri: string): Promise<string | undefined> =>
    read(uri).catch((error) => asCockpitError(error).message);

  connection.handle(mcp.ListResourcesRequestSchema, async () => ({
    resources: (await resources()).map(({ read: _, ...resource }) => ({ ...resource, mimeType: "text/plain" })),
  }));
  connection.handle(mcp.ListResourceTemplatesRequestSchema, () => ({
    resourceTemplates: [{ uriTemplate: "cockpit://threads/{topic}", name: "thread", mimeType: "text/plain" }],
  }));
  connection.handle(mcp.ReadResourceRequestSchema, async ({ params: { uri } }) => {
    const text = await read(uri);
    if (text === undefined) throw Object.assign(new Error(`Resource not found: ${uri}`), { code: RESOURCE_NOT_FOUND });
    return { contents: [{ uri, mimeType: "text/plain", text }] };
  });

  const subscribed = new Map<string, string | undefined>();
  let watcher: Disposable | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function announce(): Promise<void> {
    timer = undefined;
    for (const uri of subscribed.keys()) {
      const text = await stateOf(uri);
      if (!subscribed.has(uri) || text === subscribed.get(uri)) continue;
      subscribed.set(uri, text);
      await connection.notification({ method: "notifications/resources/updated", params: { uri } });
    }
  }
  connection.handle(mcp.SubscribeRequestSchema, async ({ params: { uri } }) => {
    watcher ??= watchRecords(caller.workspace, () => {
      timer ??= setTimeout(announce, SETTLE_MS);
    });
    subscribed.set(uri, await stateOf(uri));
    return {};
  });
  connection.handle(mcp.UnsubscribeRequestSchema, ({ params: { uri } }) => {
    subscribed.delete(uri);
    return {};
  });
}
