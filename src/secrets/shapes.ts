// The secrets that their form alone gives away, which is what the audit reports.
import { type Span, spanOf } from "../base/span.js";

interface Secret extends Span {
  kind: string;
  /** Whether its form is one that only a credential has. */
  certain: boolean;
}

const TOKENS: [kind: string, pattern: RegExp][] = [
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ["a GitHub token", /\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})/g],
  ["a GitLab token", /\bglpat-[\w-]{20,}/g],
  ["an Anthropic or OpenAI key", /\bsk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{24,}|[A-Za-z0-9]{32,})/g],
  ["a Slack token", /\bxox[abeprs]-\d{6,20}-[A-Za-z0-9-]{12,}/g],
  ["a Slack webhook", /hooks\.slack\.com\/services\/T\w{6,14}\/B\w{6,14}\/\w{20,}/g],
  ["a Stripe key", /\b[sr]k_live_[A-Za-z0-9]{20,}/g],
  ["a Google API key", /\bAIza[\w-]{35}/g],
  ["an npm token", /\bnpm_[A-Za-z0-9]{36,}/g],
  ["a PyPI token", /\bpypi-AgE[\w-]{40,}/g],
  ["a Hugging Face token", /\bhf_[A-Za-z0-9]{34,}/g],
  ["a SendGrid key", /\bSG\.[\w-]{22}\.[\w-]{43}/g],
];

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,]|\\[nr]){0,80}?(?:Proc-Type:|[A-Za-z0-9+/]{32})[\w+/=\\]*/g;

/** A whole key, or all that is left of one whose end was cut off. */
export const PRIVATE_KEY_BLOCK = /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]*-----|$)/gs;

/** The secret is the group that ends each match. */
const LIKELY: [kind: string, pattern: RegExp][] = [
  ["a signed web token", /(?<![\w-])(eyJ[\w-]{10,400}\.eyJ[\w-]{10,4000}\.[\w-]{20,})/g],
  ["a password in a URL", /:\/\/[^\s/:@]{0,64}:([^\s/@${}<>]{8,200})(?=@)/g],
  [
    "a key or password",
    /(?:(?:api[_-]?key|secret|token|passw(?:or)?d|(?:access|secret|private)[_-]?key)["']?[ \t]{0,8}[:=][ \t]{0,8}["']?|\bBearer )([\w+/=-]{20,})/gi,
  ],
];

const PLACEHOLDER = /example|your|placeholder|redacted|changeme|dummy|sample|x{5}|0{8}/i;

/** Words joined by separators change between letters and digits, or between cases, far less often than a key does. */
export function looksRandom(value: string): boolean {
  const changes = value.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  return changes >= Math.min(4, value.length / 4) && new Set(value).size >= 8 && !/abc123|123456/i.test(value);
}

/** In order, and not overlapping. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (const match of text.matchAll(PRIVATE_KEY))
    found.push({ ...spanOf(match), kind: "a private key", certain: true });
  for (const [kind, pattern] of TOKENS) {
    for (const match of text.matchAll(pattern)) {
      if (!PLACEHOLDER.test(match[0])) found.push({ ...spanOf(match), kind, certain: true });
    }
  }
  for (const [kind, pattern] of LIKELY) {
    for (const match of text.matchAll(pattern)) {
      const [{ end }, value = ""] = [spanOf(match), match[1]];
      if (looksRandom(value) && !PLACEHOLDER.test(value))
        found.push({ start: end - value.length, end, kind, certain: false });
    }
  }
  const apart: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (!last || secret.start >= last.end) apart.push(secret);
    else
      apart[apart.length - 1] = {
        ...(last.certain ? last : secret),
        start: last.start,
        end: Math.max(last.end, secret.end),
      };
  }
  return apart;
}
