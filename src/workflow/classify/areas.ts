import { anyOf, type Finder } from "./words.js";

/** A part of a system in which a mistake costs more. */
interface Area {
  name: string;
  points: number;
  /** Whether it makes the risk high by itself. */
  grave?: true;
  inTask: Finder;
  /** Reads the words of a path, so `^` is the root and `$` the end of the file's name. */
  inPath: Finder;
}

const SECURITY = `auth[nz]?, (un)?authenticat\\w+, (un)?authori[sz]\\w+, oauth2?, oidc, sso, saml, jwt, login, logout,
  password, passkey, credential, secret, permission, rbac, acl, iam, security, csrf, xss, ssrf, cors, crypto(graphy)?,
  (en|de)crypt\\w*, tls, 2fa, mfa, api key, sign ?in`;
const PAYMENTS = "payment, billing, invoice, invoicing, refund(ed)?, payout, stripe, paypal";
const CONCURRENCY = "concurren\\w+, mutex(es)?, semaphore, (thread|worker) pool";

export const AREAS: Area[] = [
  {
    name: "security",
    points: 30,
    grave: true,
    inTask:
      anyOf(`${SECURITY}, log(ged|ging)? (in|out)(?! (the|a|json)\\b), two factor, role based, access control, cve,
      (access|refresh|bearer|reset|session|api) token, session (cookie|expiry|fixation|id|handling), vulnerab\\w+,
      (sql|command|shell|html) injection, (path|directory) traversal, prototype pollution, saniti[sz]\\w+, privilege,
      certificate, signature verification, (another|other) (user|tenant|customer)s?, pii, gdpr,
      only (\\w+ )?(admin|owner), anyone (\\w+ ){0,4}can, token (refresh|expiry|rotation)`),
    inPath: anyOf(`${SECURITY}, pem$, ^env(?! (example|sample|d|ts|js|py))`),
  },
  {
    name: "stored data",
    points: 25,
    grave: true,
    inTask: anyOf(`migration(?! (guide|to|from)\\b), (database|db|table|sql|prisma) schema, schema change, backfill\\w*,
      (alter|drop|truncate) (\\w+ ){0,3}(table|column), (column|index|constraint) (\\w+ ){0,5}table(?! (view|component)),
      migrate (\\w+ ){0,5}(data|database|db|table|record|postgres\\w*|postgre sql|mysql|my sql|mongo\\w*), foreign key,
      new (column|table), data loss, (delete|purge|erase|wipe) (\\w+ ){0,3}(data|record|row|account), shard(ing)?, backup`),
    inPath: anyOf("migration, db migrate, alembic, sql$, prisma$, (db|database) schema"),
  },
  {
    name: "payments",
    points: 25,
    grave: true,
    inTask: anyOf(`${PAYMENTS}, charged, credit card, (?<!git |sparse )checkout (flow|total|session|service)`),
    inPath: anyOf(PAYMENTS),
  },
  {
    name: "deployment",
    points: 20,
    inTask:
      anyOf(`deploy\\w*, terraform, kubernetes, k8s, helm, dockerfile, docker, ci, git ?hub action, infrastructure,
      nginx, dns, load balancer, release (pipeline|workflow|script), production config\\w*`),
    inPath: anyOf(`deploy(ment)?, terraform, tf$, kubernetes, k8s, helm, dockerfile, (docker )?compose ya?ml$, infra,
      ^github workflows, ^gitlab ci, ^circleci, ^ci, jenkinsfile, nginx`),
  },
  {
    name: "concurrency",
    points: 20,
    inTask: anyOf(
      `${CONCURRENCY}, race, deadlock, thread safe\\w*, multi ?thread\\w*, goroutine, locking, parallel\\w*`,
    ),
    inPath: anyOf(`${CONCURRENCY}, lock(ing)? \\w+$, threading`),
  },
  {
    name: "public interface",
    points: 20,
    inTask: anyOf(`(public|rest|graph ?ql) api, breaking change, backwards? compatib\\w+, endpoint, webhook, open ?api,
      protobuf, grpc, sdk, wire format`),
    inPath: anyOf("openapi, swagger, proto$, graphql$, public api, api v\\d+"),
  },
  {
    name: "the project's checks",
    points: 20,
    inTask: anyOf("verify toml, (skip|disable|delete|remove) (\\w+ ){0,3}test"),
    inPath: anyOf("(kitbag|zirv) verify toml$"),
  },
  {
    name: "dependencies",
    points: 10,
    inTask: anyOf("^upgrade, ^bump, dependenc(y|ies)(?! injection)"),
    inPath: anyOf("package json$, cargo toml$, go mod$, pyproject toml$, requirements txt$, gemfile$, pom xml$"),
  },
];
