import assert from "node:assert/strict";
import * as fc from "fast-check";
import { checkTopic, isThreadName, safeStem, topicOfFile } from "../../lib/threads/topic.ts";
import { SEEDED } from "./arbitraries.ts";

Deno.test("a lower-case word in any script is its own file name", () => {
  for (const topic of ["feature-login", "v1.2", "登录", "кэш", "हिन्दी", "café"]) assert.equal(safeStem(topic), topic);
});

Deno.test("topics never share a file, even where case and normalisation are ignored", () => {
  const topics = ["a/b", "a-b", "a b", "a\\b", "Auth", "auth", "AUTH", "straße", "strasse", "οδος", "οδοσ", "🚀", "🎾"];
  const seen = topics.map((topic) => safeStem(topic).normalize("NFD").toUpperCase());
  assert.equal(new Set(seen).size, topics.length);
  assert.equal(checkTopic(" cafe\u0301 "), "café");
});

Deno.test("any topic gets a short name that Windows accepts, and is found again from it", async () => {
  const hazard = fc.constantFrom(
    "con",
    "NUL.txt",
    "com1",
    "../up",
    ".git",
    "a.",
    "a:b",
    "index",
    "claude",
    "登".repeat(99),
  );
  const line = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) =>
    /^[^\p{Cc}\u2028\u2029]*\S[^\p{Cc}\u2028\u2029]*$/u.test(text)
  );
  await fc.assert(
    fc.property(fc.oneof(hazard, line).map(checkTopic), (topic) => {
      const name = `${safeStem(topic)}.md`;
      assert.doesNotMatch(name, /[<>:"/\\|?*]|^(con|nul|com1|index|claude)\./i);
      assert.ok(isThreadName(name) && new TextEncoder().encode(name).length < 90);
      assert.equal(topicOfFile(name, topic), topic);
    }),
    SEEDED,
  );
});

Deno.test("a file that was renamed goes by its name, and one that Watercooler named goes by its topic", () => {
  assert.equal(topicOfFile("copy.md", "plan"), "copy");
  assert.equal(topicOfFile("a-b.md", "a/b"), "a/b");
  assert.equal(topicOfFile("thread.md", "登录"), "登录");
});

Deno.test("an empty, multi-line or endless topic is refused", () => {
  assert.throws(() => checkTopic(" "), { code: "usage" });
  assert.throws(() => checkTopic("a\nBall: b"), { code: "usage" });
  assert.throws(() => checkTopic("a".repeat(201)), { code: "too_large" });
  assert.equal(checkTopic("a".repeat(200)).length, 200);
});
