import font from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2" with { type: "bytes" };
import css from "../../build/web/app.css" with { type: "text" };
import script from "../../build/web/app.js" with { type: "text" };
import icon from "../../web/icon.svg" with { type: "text" };
import page from "../../web/index.html" with { type: "text" };

const FILES = new Map<string, [type: string, body: BodyInit]>([
  ["/", ["text/html; charset=utf-8", page]],
  ["/app.js", ["text/javascript; charset=utf-8", script]],
  ["/app.css", ["text/css; charset=utf-8", css]],
  ["/inter.woff2", ["font/woff2", font]],
  ["/icon.svg", ["image/svg+xml", icon]],
]);

/** Nothing inline runs, nothing loads from another host, and only the sanitiser may turn a string into elements. */
const POLICY = [
  "default-src 'none'",
  ...["script", "style", "font", "connect"].map((kind) => `${kind}-src 'self'`),
  // The figures that runs wrote come in replies of the API. As an image, an SVG can neither run nor load anything.
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types dompurify",
].join("; ");

/** The page's static files, which need no token. */
export function pageResponse({ pathname }: URL): Response | undefined {
  const [type, body] = FILES.get(pathname) ?? [];
  if (!type) return undefined;
  return new Response(body, {
    headers: {
      "content-type": type,
      "content-security-policy": POLICY,
      // Another version may be serving at this address tomorrow.
      "cache-control": "no-cache",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-resource-policy": "same-origin",
      "referrer-policy": "same-origin",
      "x-content-type-options": "nosniff",
    },
  });
}
