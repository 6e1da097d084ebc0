// Built on the SDK's Protocol, not its Server: that one loads a JSON Schema compiler which we never use.

// @ts-types="@modelcontextprotocol/sdk/shared/protocol"
import { Protocol } from "@modelcontextprotocol/sdk/shared/protocol.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import type * as mcp from "@modelcontextprotocol/sdk/types.js";

/** Its capabilities are fixed and it asks nothing of the client, so there is nothing to assert. */
export class Connection extends Protocol<mcp.Request, mcp.Notification, mcp.Result> {
  protected assertCapabilityForMethod() {}
  protected assertNotificationCapability() {}
  protected assertRequestHandlerCapability() {}
  protected assertTaskCapability() {}
  protected assertTaskHandlerCapability() {}
}
