import assert from "node:assert/strict";
import * as fc from "fast-check";
import { maskSecrets } from "../../../lib/evidence/execute/secrets.ts";
import { isSecretName } from "../../../lib/evidence/execute/secrets/names.ts";
import { commandLine } from "../../../lib/evidence/runs/run_record.ts";
import { Workbench } from "./workbench.ts";

const maskLine = async (line) => (await maskSecrets(["sh", "-c", line], {}))[2];

const WITH_SECRETS = [
  ["train", "--api-key", "s3cret"],
  ["train", "--db-pass", "s3cret"],
  ["train", "--password", "$s3cret"],
  ["train", "--openai-key", "s3cret"],
  ["train", "--clientSecret", "s3cret"],
  ["train", "--hf_token=a s3cret"],
  ["train", "db.password=s3cret"],
  ["train", "+wandb.api_key=s3cret"],
  ["train", "-ps3cret"],
  ["java", "-Ddb.password=s3cret"],
  ["make", "deploy", "DB_PASS=s3cret"],
  ["train", "postgres://me:s3cret@localhost/db"],
  ["train", "--db=Server=a;Pwd=s3cret;Uid=me"],
  ["train", '{"apiKey": "s3cret"}'],
  ["train", "--config={token: s3cret}"],
  ["python", "-c", "login(user='me', password = 's3cret')"],
  ["train", "my-s3cret-value"],
  ["git", "clone", "https://s3cret@git.example/r.git"],
  ["git", "clone", "https://s3cret:x-oauth-basic@git.example/r.git"],
  ["curl", "https://h.example/x?a=1&sig=s3cret"],
  ["curl", "--url=https://h.example/x?X-Amz-Signature=s3cret&key=s3cret#access_token=s3cret"],
  ["curl", "-H", "Authorization: Bearer s3cret"],
  ["curl", "-H", "api-key:s3cret"],
  ["curl", "-HPRIVATE-TOKEN: s3cret"],
  ["curl", "--header=Cookie: a=1; session=s3cret"],
  ["curl", "-u", "me:s3cret"],
  ["curl", "--user=me:s3cret"],
  ["docker", "login", "-p", "s3cret"],
  ["docker", "run", "-e", "PLAIN=s3cret", "--env=OTHER=s3cret", "image"],
  ["sshpass", "-p", "s3cret", "ssh", "host"],
  ["env", "-i", "-u", "HOME", "plain=a s3cret", "train"],
  ["C:/npm/cross-env.cmd", "plain=s3cret", "train"],
  ["timeout", "5", "/usr/bin/env", "A=1", "B=s3cret", "train"],
  ["bash", "-euo", "pipefail", "-lc", "plain=s3cret train"],
  ["ssh", "host", "cd work && PLAIN=s3cret train"],
  ["ssh", "-o", "Port=22", "host", "PLAIN=s3cret", "train"],
  ["srun", "--export", "ALL,PLAIN=s3cret", "train"],
  ["sh", "-c", "2>/dev/null > log plain=s3cret train"],
  ["wandb", "login", "s3cret".repeat(7)],
  ["aws", "configure", "set", "aws_secret_access_key", "s3cret"],
  ["openssl", "enc", "-passin", "pass:s3cret"],
  ["sbatch", "--wrap=PLAIN=s3cret train"],
  ["cmd", "/c", "set PLAIN=s3cret&& train"],
  ["curl", "-sSu", "me:s3cret"],
  ["train", "-u", "me", "-p", "s3cret"],
  ["train", "My-s3cret!"],
  ["ldapsearch", "-x", "-w", "s3cret"],
  ["mosquitto_pub", "-P", "s3cret"],
  ["openssl", "enc", "-k", "s3cret"],
  ["keytool", "-storepass", "s3cret"],
  ["smbclient", "//host/share", "-U", "me%s3cret"],
  ["sqlplus", "me/s3cret@db"],
  ["htpasswd", "-cb", "users", "me", "s3cret"],
  ["mysqladmin", "password", "s3cret"],
  ["sh", "-c", "echo s3cret | docker login --password-stdin"],
  ["sh", "-c", "printf '%s' s3cret | sudo -S true"],
  ["sh", "-c", "sudo -S true <<< s3cret"],
  ["train", `ghp_${"s3cret".repeat(6)}`],
  // Only the maintained patterns know these.
  ["train", `npm_${"s3cret".repeat(6)}`],
  ["train", `--with=gsk_${"s3cret".repeat(8)}abcd`],
  ["train", `lin_api_${"s3cret".repeat(6)}abcd`],
];

Deno.test("a secret is masked as an argument, in a shell line, and in a line within that", async () => {
  for (const command of WITH_SECRETS) {
    const inShell = ["sh", "-c", `cd . && ${commandLine(command)} > log`];
    for (const form of [command, inShell, ["bash", "-c", commandLine(inShell)]]) {
      const masked = (await maskSecrets(form, { SERVICE_TOKEN: "my-s3cret-value" })).join(" ");
      assert(!masked.includes("s3cret") && masked.includes("***"), masked);
    }
  }
});

Deno.test("a shell line loses the values of its variables, and stays readable", async () => {
  const lines = [
    ["LR=0.1 python t.py lr=2", "LR=*** python t.py lr=2"],
    ["A='x y' b=\"z\"w  \\\n C=x\\ y train", "A=*** b=***  \\\n C=*** train"],
    ["export A=1 B=2; (C=3 train) | D=4 tee log", "export A=*** B=***; (C=*** train) | D=*** tee log"],
    ["for i in 1 2; do SEED=$i N=5 train; done", "for i in 1 2; do SEED=$i N=*** train; done"],
    ["T=$(A=1 cat file) L=(a b) train", "T=$(A=*** cat file) L=*** train"],
    ["X=1", "X=***"],
    ["mysql -phunter -p db", "mysql -p*** -p db"],
    [
      "curl -H 'X-Api-Key: k' 'https://h.example/?token=t&a=1'",
      "curl -H 'X-Api-Key: ***' 'https://h.example/?token=***&a=1'",
    ],
  ];
  for (const [line, masked] of lines) assert.equal(await maskLine(line), masked);
});

const ORDINARY = [
  "train --max-tokens 5 --tokenizer=gpt2 --key acc --sort-key name --no-auth data.csv /home/me/project",
  "train --pad-token <pad> --eos_token=</s> --token-budget 90 --password-file p.txt --use_auth_token true sk-learn",
  "python train.py a.b=c lr=0.1 +model.depth=3 env=prod SEED=1 --pass-rate 0.5",
  "python train.py --env cartpole lr=0.1",
  "mkdir -p out",
  "cp -pRv a b",
  "pytest -pno:x -p xdist tests/test_auth.py::test_token -k test_a_rather_long_name_of_a_test",
  "gcc -pthread -pedantic -DN=5 a.c",
  "find . -path x -prune -o -print0",
  "ffmpeg -pass 1 -pix_fmt yuv420p -preset slow",
  "docker run -u 1000:1000 -p8080:80 -p 80:80 auth:latest",
  "make train LR=1",
  "psql -U me -p 5432",
  "mysql -u me -p shop",
  "python -u train.py -p small --metric nDCG@10 --model ResNet50_V2",
  "openssl x509 -noout -in cert.pem",
  "curl http://localhost:80/a@b?page=2 ssh://git@git.example/r.git",
  "git checkout 3853eab0c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f6",
  "python -c N=10;x=1;print(N)",
].map((line) => line.split(" "));

Deno.test("ordinary arguments are left alone", async () => {
  for (const command of ORDINARY) {
    assert.deepEqual(await maskSecrets(command, { PWD: "/home/me/project", USE_TOKEN: "acc" }), command);
    assert.equal(await maskLine(commandLine(command)), commandLine(command));
  }
  const references = 'curl -H "Authorization: Bearer $TOKEN" --token "${TOKEN}" -u "me:$PASSWORD"';
  assert.equal(await maskLine(references), references);
});

Deno.test("no value of a variable survives, however it is quoted and whatever follows", async () => {
  const junk = fc.string({ unit: fc.constantFrom(..."ab A=1 '\"\\$(){};&|`\n#-") });
  await fc.assert(
    fc.asyncProperty(junk, junk, async (value, rest) => {
      const line = `NAME=${commandLine([`${value}s3cret`])} train ${rest}`;
      assert.match(await maskLine(line), /^NAME=\*\*\* train /);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("variables are told apart by name", () => {
  const secret = ["HF_TOKEN", "OPENAI_KEY", "PGPASSWORD", "DB_PASS", "SECRET_KEY_BASE", "GH_TOKEN_CI", "DATABASE_URL"];
  const plain = ["LR", "PWD", "OLDPWD", "MAX_TOKENS", "TOKENIZERS_PARALLELISM", "SSH_AUTH_SOCK", "PASSWORD_FILE"];
  assert.deepEqual([...secret, ...plain].filter(isSecretName), secret);
});

Deno.test("the value of a secret variable is masked wherever it can be told from an ordinary word", async () => {
  const env = { DB_PASS: "hunter2", DATABASE_URL: "postgres://me:in%21url@h/db", A_PASS: "test", B_PASS: "password" };
  assert.deepEqual(
    await maskSecrets(["npm", "test", "hunter2", "in!url", "--password", "x"], env),
    ["npm", "test", "***", "***", "--password", "***"],
  );
  assert.deepEqual(await maskSecrets(["curl", "-u", "me:123456"], {}), ["curl", "-u", "me:***"]);
  assert.equal(await maskLine("echo hello | wc; sudo true"), "echo hello | wc; sudo true");
});

Deno.test("a secret that the shell took from a .env file without exporting it is not published", async () => {
  using bench = new Workbench({ ".gitignore": ".env\n", ".env": 'export DB_PASSWORD="from-the-file"\nLR=0.1\n' }, true);
  await bench.run("echo from-the-file 0.1");
  assert.match(bench.published(), /"command":\["echo","\*\*\*","0.1"\]/);
});
