/** What is known of programs by name. */

const names = (list: string): string[] => list.trim().split(/\s+/);

/** Their whole job is to build or to test. */
export const ALWAYS_HEAVY = new Set(
  names(`make gmake ninja ctest msbuild xcodebuild scons tsc tsgo vue-tsc webpack rollup tsup rspack
    jest vitest mocha ava jasmine karma tap wdio pytest py.test unittest tox nox nosetests behave pyinstaller
    rspec cucumber phpunit pest paratest behat bats gotestsum ginkgo cargo-nextest sphinx-build`),
);

/** The name of a script or task, such as `test:unit`, `:app:assembleDebug` or `ci-build`. */
export const TASK =
  /(?:^|[:_.#-])(?:(?:re)?build|tests?|unit|e2e|compile|spec|coverage|bench|type-?check|check-types|render)(?:$|[:_.A-Z-])/;
const JVM_TASK =
  /(?:^|[:/])(?:build|assemble|assembly|check|compile|package|verify|install|deploy|bundle|jar|bootJar|test|integration-test|[a-z]\w*Test)(?:$|[A-Z-])/;
const oneOf = (list: string): RegExp => new RegExp(`^(?:${names(list).join("|")})$`);

/** Programs that are heavy by their subcommand. With `anywhere`, it is any one of several targets. */
export const SUBCOMMANDS: { programs: string[]; heavy: RegExp; anywhere?: true }[] = [
  { programs: names("npm pnpm yarn bun deno composer poetry pdm hatch uv rye pixi mise"), heavy: TASK },
  { programs: names("npm pnpm"), heavy: oneOf("t tst it cit install-test install-ci-test") },
  {
    programs: names("turbo nx lerna rush just task rake gulp grunt run-s run-p npm-run-all"),
    heavy: TASK,
    anywhere: true,
  },
  { programs: names("mvn mvnw gradle gradlew sbt ant lein mill"), heavy: JVM_TASK, anywhere: true },
  {
    programs: names("cargo cross"),
    heavy: oneOf("b t c build test check nextest llvm-cov tarpaulin clippy bench doc install package publish"),
  },
  { programs: ["go"], heavy: oneOf("build test install") },
  { programs: ["dotnet"], heavy: oneOf("build test publish pack msbuild") },
  {
    programs:
      names(`bazel bazelisk buck2 swift zig flutter dart mix rebar3 stack cabal dune meson nix maturin rails artisan
      manage.py setup.py vite next nuxt nuxi astro ng nest gatsby parcel remix react-scripts vue-cli-service storybook
      tauri playwright wasm-pack jekyll mkdocs docusaurus vitepress docker podman docker-compose`),
    heavy: oneOf("build test test:\\w+ compile coverage bake"),
  },
  { programs: ["cypress"], heavy: oneOf("run") },
  { programs: names("hyperframes remotion"), heavy: oneOf("render benchmark") },
];

/** Options that make a program build or test. */
export const HEAVY_OPTIONS = new Map([
  ["node", "--test"],
  ["tsx", "--test"],
  ["cmake", "--build"],
  ["docker", "--build"],
  ["docker-compose", "--build"],
]);

/** Shell keywords and programs that run the rest of their line, with those of their options that take a value. */
export const WRAPPERS = new Map<string, string[]>([
  ...names(
    "if then elif else while until do ! { function taskset nohup setsid command corepack cross-env c8 nyc busybox",
  ).map((name): [string, string[]] => [name, []]),
  ...Object.entries({
    env: "-u --unset -C --chdir",
    exec: "-a",
    time: "-f --format -o --output",
    timeout: "-s --signal -k --kill-after",
    nice: "-n --adjustment",
    flock: "-w --timeout -E",
    caffeinate: "-t -w",
    ionice: "-c -n",
    stdbuf: "-i -o -e",
    sudo: "-u --user -g --group -D",
    xargs: "-I -n -P -L -d -a",
    "xvfb-run": "-s -n",
    dotenv: "-e -v",
    npx: "-p --package -w --workspace --prefix",
    pnpx: "--package",
    bunx: "-p --package",
    uvx: "--from --with -p --python",
  }).map(([name, options]): [string, string[]] => [name, names(options)]),
]);

/** Wrappers that first take one word of their own, such as a time or a lock file. */
export const WITH_OPERAND = new Set(names("timeout flock taskset function"));

/** Programs that run what follows one of these words, wherever it stands. */
export const MARKERS = new Map(
  Object.entries({
    ...Object.fromEntries(names("mise doppler op infisical dotenvx aws-vault").map((name) => [name, ["--"]])),
    nix: ["-c", "--command"],
    find: ["-exec", "-execdir"],
  }),
);

/** Programs that run another after one of these words; "" where they need none. */
export const LAUNCHERS = new Map(
  Object.entries({
    npm: ["exec", "x"],
    pnpm: ["exec", "dlx", ""],
    yarn: ["exec", "dlx", "run", ""],
    bun: ["x", "run", ""],
    deno: ["run", ""],
    bundle: ["exec"],
    composer: ["exec"],
    ...Object.fromEntries(
      names("uv poetry pdm hatch pipenv pipx rye pixi conda mamba micromamba coverage").map((name) => [name, ["run"]]),
    ),
    ...Object.fromEntries(names("node tsx ts-node python py php ruby").map((name) => [name, [""]])),
  }),
);

/** Programs that run a command in a container after `run` or `exec`, their options, and an image or a service. */
export const CONTAINERS = new Set(names("docker podman docker-compose podman-compose"));

/** Those options of theirs that take no value. Most do take one. */
export const CONTAINER_SWITCH =
  oneOf(`-[ditTPq]+ -[^-].+ --.+=.* --rm --init --detach --interactive --tty --no-TTY --no-tty
  --privileged --read-only --quiet --no-deps --service-ports --use-aliases --remove-orphans --quiet-pull --publish-all`);

/** Words that only lead up to the subcommand or script. */
export const LEAD_INS = new Set(names("run run-script task workspaces foreach recursive compose buildx image tool"));

/** Options before a subcommand whose value is the next word. */
export const VALUE_OPTIONS = new Set(
  names(`--prefix --workspace workspace --filter -F -C --dir --cwd --directory --project --package --manifest-path
    --config --color -Z -f --file -p --context --with --python --group --extra -n --name -W -X --import --require --loader
    --loglevel --registry --reporter --workspace-concurrency --env-file --only-group --no-group --with-requirements --from
    --profile --project-name --output_base --configuration`),
);
