export const SEVERITIES = ["high", "medium", "low"] as const;

export interface Finding {
  path: string;
  line?: number;
  severity: typeof SEVERITIES[number];
  message: string;
  /** The built-in rule that raised it. */
  rule?: string;
  /** The fix may be on a different line, so any edit of the file ends the finding. */
  wide?: true;
}

/** A line with this in a comment raises no finding. */
export const ACCEPTED_MARK = /(#|\/\/|\/\*)\s*review: ok\b/;
