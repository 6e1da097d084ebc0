// Built on the SDK's Protocol, not its Server: that one loads a JSON Schema compiler which we never use.

// @ts-types="@modelcontextprotocol/sdk/shared/protocol"
import { Protocol, type RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import { asCockpitError } from "../base/errors.ts";

/** The longest delay that a timer takes. A request that waits for a run or a person has no time-out of its own. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;

export type RequestExtra = RequestHandlerExtra<mcp.Request, mcp.Notification>;

/** Its capabilities are fixed, and it looks at the client's where it needs one, so there is nothing to assert. */
export class Connection extends Protocol<mcp.Request, mcp.Notification, mcp.Result> {
  override onerror = (error: Error): void => console.error(`cockpit: ${asCockpitError(error).message}`);

  /** As `setRequestHandler`, which would answer a request of the wrong shape with an internal error. */
  handle<Schema extends z.core.$ZodType & { shape: { method: z.core.$ZodLiteral } }>(
    schema: Schema,
    handler: (request: z.output<Schema>, extra: RequestExtra) => mcp.Result | Promise<mcp.Result>,
  ): void {
    this.setRequestHandler(z.looseObject({ method: schema.shape.method }), (request, extra) => {
      const parsed = z.safeParse(schema, request);
      if (!parsed.success) throw invalidParams(describeIssues(parsed.error));
      return handler(parsed.data, extra);
    });
  }

  protected assertCapabilityForMethod(): void {}
  protected assertNotificationCapability(): void {}
  protected assertRequestHandlerCapability(): void {}
  protected assertTaskCapability(): void {}
  protected assertTaskHandlerCapability(): void {}
}

/** The SDK's own error class would put its code in the message, and the client adds it once more. */
export function invalidParams(message: string): Error {
  return Object.assign(new Error(message), { code: mcp.ErrorCode.InvalidParams });
}

export function describeIssues({ issues }: z.core.$ZodError): string {
  return issues.map(({ path, message }) => `${path.join(".") || "message"}: ${message}`).join("; ");
}
