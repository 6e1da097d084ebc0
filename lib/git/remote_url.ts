/** A URL may carry a token. */
export function withoutSecrets(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1").replace(/(:\/\/[^/\s:]*):[^/\s]*@/g, "$1@");
}
