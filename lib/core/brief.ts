// A feature's part of the overview.

export interface Brief<Facts extends object = object> {
  /** Keys that it adds to `status --json`. */
  facts: Facts;
  sections: BriefSection[];
}

export interface BriefSection {
  /**
   * Lower comes first. 0 damage; 10 a decision that waits; 20 stale claims; 30 unreported changes; 40 your turn;
   * 50 what you hold; 60 milestone and blockers; 70 ready tasks; 80 handover; 90 and up, background.
   */
  urgency: number;
  /** A section without one only offers its next call. */
  title: string;
  /** As many as fit are shown, each on one line. With an empty list, the section is left out. */
  items?: string[];
  /** The number of items there are, if `items` holds only the first. */
  total?: number;
  /** The call that deals with this section, as each kind of caller would make it. The most urgent one ends the brief. */
  next?: { cli: string; mcp: string };
}
