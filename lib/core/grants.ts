/** Absolute paths. Whatever may be written may also be read. */
export interface Grants {
  read: string[];
  write: string[];
}

/** `watched` paths may be read too. They are not looked at now: one may lie on a drive that does not answer. */
export type ExtraGrants = Partial<Grants> & { watched?: string[] };
