/** A file, as MCP offers it. */
export interface Resource {
  uri: string;
  name: string;
  description: string;
  read(): string | Promise<string>;
}
