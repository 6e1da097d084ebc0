/** What this tab has asked the server to change. From it the page tells the person's own doing from other people's. */
export const writes = {
  /** How many have been sent, ever. */
  begun: 0,
  /** How many have been sent, and do not show on the page yet. */
  pending: 0,
};
