import assert from "node:assert/strict";
import { maskSecrets } from "../../../lib/evidence/execute/secrets.ts";

Deno.test("secrets are masked as arguments and inside scripts", () => {
  const commands = [
    ["train", "--api-key", "s3cret"],
    ["train", "--hf_token=s3cret and more"],
    ["train", "--abc", "--password=a s3cret"],
    ["train", "db.password=s3cret"],
    ["train", "postgres://me:s3cret@localhost/db"],
    ["train", '{"apiKey": "s3cret"}'],
    ["train", `ghp_${"s3cret".repeat(6)}`],
    ["curl", "-H", "Authorization: Bearer s3cret"],
    ["curl", "-u", "me:s3cret"],
    ["sh", "-c", "OPENAI_KEY=s3cret train --secret 'a s3cret' && curl 'localhost/?token=s3cret&a=1'"],
    ["train", "my-s3cret-value"],
  ];
  for (const command of commands) {
    const masked = maskSecrets(command, { SERVICE_TOKEN: "my-s3cret-value" }).join(" ");
    assert(!masked.includes("s3cret") && masked.includes("***"), masked);
  }
  assert.deepEqual(maskSecrets(["sh", "-c", "TOKEN=x train --lr 1"], {}), ["sh", "-c", "TOKEN=*** train --lr 1"]);
});

Deno.test("ordinary arguments are left alone", () => {
  const command = [
    ...[
      "train",
      "--max-tokens",
      "512",
      "--tokenizer=gpt2",
      "--key",
      "acc",
      "--no-auth",
      "data.csv",
      "/home/me/project",
    ],
    ...["--pad-token", "<pad>", "--eos_token=</s>", "sk-learn", "tests/test_auth.py", "http://localhost:80/a@b"],
  ];
  assert.deepEqual(maskSecrets(command, { PWD: "/home/me/project", USE_TOKEN: "acc" }), command);
});
