import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { pathOf, SERVED_OPERATIONS } from "../../lib/http/routes.ts";
import { testNeeding, which } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { serve } from "../support/servers.ts";

const CHROMIUM = Deno.env.get("COCKPIT_TEST_CHROMIUM") ??
  ["chromium", "chromium-browser", "google-chrome"].map(which).find(Boolean);
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--disable-gpu",
];

export function launch() {
  return chromium.launch({ executablePath: CHROMIUM, args: OFFLINE });
}

/** One browser for a group of steps, since starting it costs more than most of them. */
export function browserTest(name: string, steps: Record<string, (browser) => Promise<void>>, needs: string[] = []) {
  testNeeding([{ name: "chromium", present: Boolean(CHROMIUM) }, ...needs], name, async (t) => {
    await using browser = await launch();
    for (const [stepName, step] of Object.entries(steps)) await t.step(stepName, () => step(browser));
  });
}

/**
 * Serves a project and opens its link. Ending it fails the test if the page threw, broke its content security policy
 * or asked another host for anything.
 */
export async function openBoard(browser, project: Project, { at = "", ...options } = {}) {
  const server = await serve(project);
  const context = await browser.newContext({
    viewport: { width: 1360, height: 860 },
    locale: "en-US",
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(server.origin) || faults.push(`Asked for ${request.url()}`));
  const visit = (path: string) => page.goto(`${server.origin}/#/${path}`);
  await page.goto(server.url);
  await page.locator(".connection.good").waitFor();
  if (at) await visit(at);
  return {
    page,
    context,
    server,
    visit,
    button: (name: string | RegExp, within = page) => within.getByRole("button", { name, exact: true }),
    /** Waits until this text is on the page, or within one part of it. */
    async sees(text: string | RegExp, within = "body") {
      try {
        await page.locator(within).getByText(text).first().waitFor();
      } catch (error) {
        error.message += `\nThe page at ${page.url()} says:\n${await page.locator("body").innerText()}`;
        throw error;
      }
    },
    lacks: (selector: string) => page.locator(selector).first().waitFor({ state: "detached" }),
    async [Symbol.asyncDispose]() {
      await context.close();
      await server.stop();
      assert.deepEqual(faults, []);
    },
  };
}

export async function demoProject(): Promise<Project> {
  const project = Project.create({}, { git: false });
  await project.json(["demo", "."]);
  return project;
}

/** The writes that the page sends from now on, as in "task/done". The list grows as they are sent. */
export function writesOf(page): string[] {
  // The page also calls `sync` as a read, to ask what is not pushed.
  const paths = SERVED_OPERATIONS.filter(({ effect, name }) => effect === "write" && name !== "sync").map(pathOf);
  const sent: string[] = [];
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    if (paths.includes(pathname)) sent.push(pathname.replace("/api/v1/", ""));
  });
  return sent;
}

/** Stops the page's longer timers, so that "just after" holds however slow the machine is. Gives what starts them again. */
export async function stopTime(page, { fromMs = 100 } = {}) {
  await page.evaluate((fromMs) => {
    const realSetTimeout = setTimeout;
    const held = [];
    globalThis.setTimeout = (work, ms) => ms >= fromMs ? void held.push(work) : realSetTimeout(work, ms);
    globalThis.startTime = () => {
      globalThis.setTimeout = realSetTimeout;
      held.forEach((work) => work());
    };
  }, fromMs);
  return () => page.evaluate("startTime()");
}

/** What axe finds seriously wrong with the page as it is now. */
export async function seriousViolations(page): Promise<string[]> {
  if (await page.evaluate("typeof axe") === "undefined") await page.evaluate(axe.source);
  const { violations } = await page.evaluate(`axe.run({ resultTypes: ["violations"] })`);
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}
