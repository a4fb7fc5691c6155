import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutSecrets } from "../../../src/secrets/redactor.js";
import { createRedactor } from "../../../src/transcripts/redact.js";

const redactor = (env = {}) => createRedactor({ env, folders: { home: "/home/ann.b" } });

// Put together here, so that no scanner takes this file for a leak.
const GITHUB = `ghp_${"a1B2c3D4e5".repeat(4)}`;
const AWS = `AKIA${"Q7W3E9R5T1Y8U2I6"}`;
const HEX = "9f86d081884c7d65".repeat(2);
const JWT = ["eyJhbGciOiJIUzI1NiJ9", "eyJzdWIiOiIxMjMifQ", "c2lnbmF0dXJl"].join(".");
const keyBlock = (end) => `-----BEGIN OPENSSH PRIVATE ${"KEY"}-----\nb3BlbnNzaC1rZXk\nQyNTUxOQAAACD${end}`;

/** The secret stands between « and ». */
const SECRETS = [
  `use «${GITHUB}» here`,
  `{"out":"keys:\\n«${AWS}»\\napi_key=«k9»"}`,
  `session «${JWT}» ends`,
  `«${keyBlock("\n-----END OPENSSH PRIVATE KEY-----")}»\nafter`,
  `cut off: «${keyBlock("")}»`,
  "psql postgres://app:«p@ss»@db:5432/app",
  "git clone https://«0a1b2c3d4e5f60718293»@git.example.invalid/a.git",
  "https://a.invalid/f?sv=1&sig=«Zm9vYmFyYmF6cXV4MTIz»&se=2",
  "https://a.invalid/f?access_token=«abc»&page=2",
  `curl -H "Authorization: Bearer «abc.def»" https://a.invalid`,
  `{"Authorization": "Basic «YW5uOnB3»"}`,
  "curl -H 'Cookie: «sid=91ab; theme=dark»' https://a.invalid",
  "Set-Cookie: «sid=91ab; HttpOnly»",
  "curl -H 'X-Api-Key: «k-1234»' x",
  "password=«hunter2» next",
  "PASS=«hunter2» make",
  "PGPASSWORD='«two words»' psql",
  "deploy --token «x» --force",
  `deploy --api-key="«a b»" --force`,
  `{"clientSecret": "«s\\"3»", "user": "ann"}`,
  `curl -d "{\\"password\\":\\"«pw»\\"}"`,
  "db:\n  password: «correct horse.battery» # old\n  port: 1",
  "password: «my.horse»",
  "password: «the quick brown fox»",
  "PASSPHRASE=«see spot run»\nPORT=1",
  "PASSPHRASE=«two words»",
  "GPG_PASSPHRASE=«correct horse battery» # old\r\nnext",
  "PASSPHRASE=«tulip» gpg --decrypt a",
  "export DB_PASSWORD=«two words»",
  "HOST=db\nDB_PASSWORD=«two words»",
  "DB_PASSWORD=«two words»\nPORT=1",
  "cd db\nPGPASSWORD=«tulip» psql app\nls",
  "export DB_PASSWORD=«the quick brown fox» # old",
  "log in with this passphrase: «in the bleak midwinter»",
  "client_secret: «use the force»",
  "password: «flag day parade»",
  "- Password: «ask the team lead»",
  "password: «abc(def!»",
  "secret: |\n  «line one\n  line two»\nnext: 1",
  "aws_secret_access_key = «/k7MDENG+bPxRfiCY»",
  "export STRIPE_KEY=«abc»; run",
  "SECRET_KEY_BASE=«0f0f»",
  "//registry.example.invalid/:_authToken=«abc-123»",
  "- name: DB_PASSWORD\n  value: «pw»",
  "api/.env.local:3:SEED=«abc»\n.env.example:3:SEED=1",
  "ENV API_TOKEN «abc»",
  "mysql -u root -p«S3cr3t» app",
  "mysqldump -h db \\\n -p'«a b»' app",
  "curl -s -u ann:«pw» https://a.invalid",
  "curl --user 'ann:«p w»' https://a.invalid",
  "sshpass -p «pw» ssh -p 22 box",
  "docker login -u ann -p «pw» registry",
  "echo «pw» | docker login --password-stdin",
  "redis-cli -a «pw» ping",
  "machine a.invalid login ann password «pw»",
  "CREATE USER ann IDENTIFIED BY '«pw»';",
  "The password is «hunter2».",
  "it printed «q8Zr2LmX0vTb7KcW4nYd9HsF3gJp6AeU» once",
  "AWS gave «wJ4lrXUtnF7MI/K7MDeNG/bPxRfiCYk3Jd9Xq7Lm»",
  `here's the api key «${HEX}», for staging`,
  `- **API key**: \`«${HEX}»\``,
  `Here is the token:\n\n\`\`\`\n«${HEX}»\n\`\`\``,
  `os.getenv("API_KEY", "«${HEX}»")`,
  `const apiKey: string = "«${HEX}»";`,
  `SLACK_WEBHOOK_URL=https://a.invalid/hooks/«${HEX}»`,
  `https://a.invalid/bot123456789:«${HEX}»/send`,
  `got «whsec_${HEX}»`,
  "**Password:** «tulip»",
  "the password for the staging db is «Tr0ub4dor».",
  "log in as admin with password «Tr0ub4dor!»",
  "| password | «Tr0ub4dor» |",
  "creds: admin / «Tr0ub4dor»",
  "Password: `«two words»`",
  "page.fill('#password', '«Tr0ub4dor»')",
  '{"name":"DB_PASSWORD","value":"«tulip»"}',
  'get(url, auth=("ann", "«tulip»"))',
  "psql postgres://app:«pa/ss»@db/app",
  "DB_PW=«tulip» npm publish --otp «482913»",
  "gh secret set DEPLOY --body «tulip»",
  "echo «tulip» | wrangler secret put DEPLOY",
  "echo «tulip» | sudo -S true",
  "kubectl create secret generic db --from-literal=url=«tulip»",
  "twine upload -u ann -p «tulip»",
];

test.each(SECRETS)("hides the secret in %j, and nothing else", (marked) => {
  const text = marked.replace(/[«»]/g, "");
  const { redact } = redactor();
  const redacted = redact(text);
  expect(redacted).toBe(marked.replace(/«.*?»/gs, "[redacted]"));
  expect([redact(redacted), redactor().redact(redacted)]).toEqual([redacted, redacted]);
});

test.each(SECRETS)("a host's output, a command's label and an onboarded line lose the secret in %j too", (marked) => {
  const shown = withoutSecrets(marked.replace(/[«»]/g, ""));
  const rest = marked.replace(/«.*?»/gs, "");
  const words = marked.match(/(?<=«).*?(?=»)/gs).flatMap((secret) => secret.split(/\s+/));
  expect(words.filter((word) => shown.includes(word) && !rest.includes(word))).toEqual([]);
});

test.each([
  "git cherry-pick 3f786850e387550fdab836ed7e6dc881de23001b 9f2c1ab",
  "image@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
  "id 01a2b1fc-dbef-743a-9f5f-53e1e881acee",
  "cat src/auth/token.ts /var/lib/App2/Build7xQ9/out.log",
  "src/auth.java:12: missing",
  "mkdir -p out && ssh -p 2222 box && docker run -u 1000:1000 -p 80:80 auth-service:1.2",
  "mysql -u root -p app",
  "git push -u origin main:main",
  "git clone git@example.invalid:a/b.git ssh://git@example.invalid:22/a.git",
  "curl http://localhost:3000/@scope/name",
  `curl -H "Authorization: Bearer $TOKEN" -u "ann:$PASSWORD" --token "$(cat t)"`,
  "API_TOKEN=<your-token> PASSWORD_FILE=pw.txt SSH_KEY=~/.ssh/id PWD=/srv/app CACHE_KEY=v2",
  "max_tokens: 4096, token_count=12, tokenizer: bpe, key: name",
  "const token = await getToken(); const secret = options.secret\npassword: string;",
  "connect(password=password, api_key=read_key())",
  "--- PASS: TestLogin\nAll tests pass: everything is green",
  "git commit -m 'auth: refactor' && npm run token:refresh",
  "Unexpected token: expected a name",
  "docker login --password-stdin < file",
  "class AbstractSingletonProxyFactoryBean2ConfigurationTest",
  "token: see `docs/auth.md`",
  "Token: 1Password, vault Ops",
  "If it says 401, refresh the token: `aws sso login`",
  "The secret is `NPM_TOKEN`. Secret: `DEPLOY_KEY`",
  "Invalid password: authentication failed for user app_v2",
  "Use the --password flag, or TOKEN=YOUR_TOKEN",
  "rehash each password to Argon2id, since the password module is v1.2.3",
  "const token = readFrom(store, PROVIDER); readFrom(store, other)",
  "the token was added in commit 3f786850e387550fdab836ed7e6dc881de23001b",
  "3f786850e387 Fix the token\n9f86d081884c7d659a2feaa0c55ad015a3bf4f1b Add a key",
])("leaves %j as it is", (text) => {
  expect(redactor().redact(text)).toBe(text);
});

test("a value that was once a secret is hidden wherever it stands, however it is spelled, and counts once", () => {
  const { redact, hidden } = redactor();
  expect(redact("first sw0rd/fish, then password=sw0rd/fish")).toBe("first [redacted], then password=[redacted]");
  expect(redact("login -Xsw0rd/fish sw0rd%2Ffish")).toBe("login -X[redacted] [redacted]");
  expect(hidden()).toBe(1);
  redact("Try password=swordfish.");
  expect(redact("swordfish it is")).toBe("[redacted] it is");
  redact("PASSPHRASE=tul1p gpg");
  expect(redact("it was tul1p")).toBe("it was [redacted]");
});

test("an everyday word is hidden only where it is the secret", () => {
  const { redact } = redactor();
  expect(redact("POSTGRES_PASSWORD=postgres docker run postgres")).toBe(
    "POSTGRES_PASSWORD=[redacted] docker run postgres",
  );
  expect(redact("the --token switch is a switch")).toBe("the --token [redacted] is a switch");
  expect(redact("password=1a2b at 9f1a2b7")).toBe("password=[redacted] at 9f1a2b7");
});

test("the environment's secrets are hidden, and its other values stay", () => {
  const { redact, hidden } = redactor({
    DEPLOY_TOKEN: "violet-harbour",
    UNUSED_SECRET: "never-printed",
    DATABASE_URL: "postgres://app:tulip99@db/app",
    GIT_AUTHOR_NAME: "Ann Brown",
    SSH_AUTH_SOCK: "/run/agent.sock",
    AWS_REGION: "eu-central-1",
  });
  const plain = "Ann Brown /run/agent.sock eu-central-1";
  expect(redact(`violet-harbour tulip99 ${plain}`)).toBe(`[redacted] [redacted] ${plain}`);
  expect(hidden()).toBe(2);
});

test("the home folder becomes ~, but a path that only resembles it does not", () => {
  const others = "/home/ann.bo /home/annxb /mnt/home/ann.b";
  expect(redactor().redact(`cd /home/ann.b/app "/home/ann.b" ${others}`)).toBe(`cd ~/app "~" ${others}`);
});

test("a quoted password of any length is gone from every later text", () => {
  const password = fc.stringMatching(/^[a-z]\d[!#-&(-[\]-_a-~]{6,300}$/);
  fc.assert(
    fc.property(password, fc.string(), (value, around) => {
      const { redact } = redactor();
      redact(`password="${value}"`);
      expect(redact(around + value + around)).not.toContain(value.slice(-8));
    }),
  );
});
