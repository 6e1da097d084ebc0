/** One finding of `doctor`. */
export interface HealthCheck {
  name: string;
  ok: boolean;
  detail: string;
  /** What to do. On a check that is ok, it is advice. */
  fix?: string;
}
