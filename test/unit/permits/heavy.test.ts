import fc from "fast-check";
import { expect, test } from "vitest";
import { shellWord } from "../../../src/base/text.js";
import { isHeavy } from "../../../src/permits/heavy.js";
import { labelOf } from "../../../src/permits/label.js";

const lines = (text) => text.trim().split(/\n\s*/);

const HEAVY = [
  ...lines(`npm test
  npm t
  npm run build
  npm run --silent test:unit -- --watch=false
  npm --prefix web run build
  npm -w web test
  npm exec -- vitest run
  pnpm -w build
  pnpm --filter web test
  pnpm exec playwright test
  pnpm vitest
  yarn workspace web build
  yarn workspaces foreach -A run test
  yarn jest
  bun test
  deno task build
  node --test
  node --run build
  node node_modules/vitest/vitest.mjs run
  npx -y hyperframes@0.4.2 render index.html
  npx -p typescript tsc
  npx -c 'vite build'
  hyperframes render
  ./node_modules/.bin/jest
  npm.cmd test
  turbo run lint build
  nx run-many --target=test
  cargo +nightly build --release
  cargo nextest run
  cargo clippy
  /usr/local/go/bin/go test ./...
  python3.12 -m pytest -q
  python -m build
  python manage.py test
  uv run --with x pytest
  poetry run python -m unittest
  bundle exec rspec
  bin/rails test
  php artisan test
  vendor/bin/phpunit
  ./gradlew clean :app:assembleDebug
  mvn -q clean install
  dotnet test
  make
  cmake --build out
  docker compose -f a.yml build
  docker buildx build .
  docker run image make
  docker run --rm -it -v "$PWD":/src -eCI=1 --workdir=/src node:22 npm test
  docker compose -f ci.yml run --rm web pytest
  docker-compose exec -T -u app web sh -c 'bundle exec rspec'
  podman container exec web go test ./...
  npm run type-check
  pnpm check-types
  mix test
  npm run render
  npx remotion render
  npm --loglevel warn test
  pnpm -r --workspace-concurrency 2 build
  node --no-warnings --run test
  python -I -m build
  uv run --env-file .env pytest
  uv tool run pytest
  docker compose --profile ci up --build
  ./build.sh
  script/test
  bash "$KITBAG_SKILL/scripts/run-tests.sh"
  npx tsx scripts/build.ts
  deno run -A build.ts
  python tests/run_tests.py
  mise run test
  mise x node@20 -- npm test
  nix develop -c cargo test
  direnv exec . make
  flock -w 5 lock make
  concurrently -k "npm run lint" npm:test
  find . -name Makefile -execdir make ';'
  function all { make; }; all
  cd web && npm test
  false || make; echo done
  git ls-files | xargs -n 1 pytest
  (cd web; npm test) > log 2>&1
  > log npm test
  CI=1 A="b c" P=/a/b npm test
  env -u HOME CI=1 time -p nice -n 5 timeout -k 1 60 npm test
  sh -c 'cd web && npm test'
  bash -euo pipefail -lc "sh -c 'cargo test'"
  sh ./gradlew test
  eval "npm test"
  if npm test; then echo ok; fi
  for d in a b; do make -C $d; done
  echo "result: $(npm test)"
  echo \`make\`
  "npm" 'test'`),
  "echo a\nnpm test",
  "echo a\r\nnpm test\r\n",
  "npm \\\n  test",
  "cat <<EOF\nit's text\nEOF\nmake",
];

const LIGHT = [
  ...lines(`echo "npm test"
  echo npm test
  echo 'a && npm test'
  echo "a; make"
  echo a \\; make
  echo '$(npm test)'
  echo $(date) make
  git commit -m "cargo build"
  grep -r pytest .
  ls # then; npm test
  echo a > make
  test -f build
  /usr/bin/test -f build
  chmod +x ./build.sh
  node build/index.js
  sh scripts/latest.sh
  find . -name make
  turbo run lint --filter test-utils
  uv tool install pytest
  pytest -h
  npm install jest
  npm view test
  npm run lint
  npm run latest
  yarn add jest
  pnpm why vitest
  uv add pytest
  pip install pytest
  cargo fmt
  go version
  docker run --name make image
  docker run -it image echo make
  docker compose run --rm web
  docker compose logs web make
  docker image ls
  npx hyperframes lint
  npx playwright install
  tsc --version
  command -v make
  which cargo
  sh -c 'echo "npm test"'
  A="npm test"
  constructor test`),
  "cat <<'EOF'\nnpm test\nEOF",
  "",
];

test("builds, test suites and renders are heavy, however they are reached", () => {
  expect(HEAVY.filter((line) => !isHeavy(line))).toEqual([]);
});

test("other commands, and words that are only text, are not", () => {
  expect(LIGHT.filter((line) => isHeavy(line))).toEqual([]);
});

test("the operator's patterns add commands by their first words", () => {
  const heavy = (line) => isHeavy(line, ["ffmpeg", "./ci.sh  full", "blender * --render*"]);
  const yes = ["cd a && time /usr/bin/ffmpeg -i a", "sh ./ci.sh full -v", "blender -b a --render-anim", "make"];
  expect(yes.filter(heavy)).toEqual(yes);
  expect(["ffmpeg2", "echo ffmpeg", "./ci.sh fuller", "blender -b a"].filter(heavy)).toEqual([]);
});

test("any text is inert once quoted, and hides nothing that follows it", () => {
  const piece = fc.constantFrom(..."\"'`\\$();&|<>#\n ", "npm test", "<<", "$(");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      expect(() => isHeavy(text)).not.toThrow();
      expect(isHeavy(`echo ${shellWord(text)}`)).toBe(false);
      expect(isHeavy(`echo ${shellWord(text)}; make`)).toBe(true);
    }),
  );
});

test("endless nesting is no crash", () => {
  for (const piece of ["$(", '"$(', "env ", "eval "]) expect(isHeavy(piece.repeat(5000))).toBe(false);
});

test.each([
  ["DB_PASS='a b' CI=1 npm test", "DB_PASS=**** CI=1 npm test"],
  ["mvn -q deploy -Dsign.password=abc --token xy", "mvn -q deploy -Dsign.password=**** --token ****"],
  ["docker build --build-arg=NPM_TOKEN=abc .", "docker build --build-arg=NPM_TOKEN=**** ."],
  ["make URL=https://me:pw@example.invalid/a", "make URL=https://example.invalid/a"],
  ["make && mysql -u root -pS3cr3t app", "make && mysql -u root -p**** app"],
  ["make\n  from-the-env", "make ****"],
])("the label of %j hides its secrets", (command, label) => {
  expect(labelOf(command, { MY_TOKEN: "from-the-env" })).toBe(label);
});
