// The tools that build, test and package code.
const NPM = `-s|--silent -w|--workspace=list --workspaces --if-present --prefix|-C|--dir|--cwd=folder -F|--filter=list
  -r|--recursive -g|--global! --script-shell=text! --node-options=text! --registry=text! --userconfig=read!`
const CARGO =
  '-* --config=text! -Z=text! --target-dir=write -p|--package=text --all --allow-dirty! --allow-no-vcs! --open!'
const GO = `-* -o=write -C=folder -run=text -bench=text -coverprofile|-cpuprofile|-memprofile|-trace=write -count=text -cover -race
  -exec|--exec=text! -toolexec|--toolexec=text! -vettool|--vettool=text! -ldflags|--ldflags=ldflags -gccgoflags=text!`
const DOCKER = '-* -H|--host=text! --env-file=list -f|--file=read --format=text'
const PIP_LISTING = '-q -v -f|--files --format=text -e|--editable -o|--outdated --not-required text'
const PIP_INSTALLING = '-q|--quiet -r|--requirement=manifest -e|--editable=manifest none'
const UV = `-q|--quiet --frozen --locked --no-sync --all-extras --all-groups --all-packages --dev --no-dev --extra=text
  --group=text --package=text --no-project --directory=folder`

/** The flags that may come before a subcommand. */
export const TOOLCHAINS = {
  'npm,pnpm,yarn,bun': `${NPM} --version|-v`,
  'pip|pip3': '-q',
  rustc: '--version|-V --explain=text',
  uv: UV,
  cargo: '-q|--quiet --locked --offline',
  dotnet: '--info --list-sdks --list-runtimes',
  'java,javac': '-* -version',
  'docker compose config': '-q|--quiet --services none',
  docker: '-H|--host=text! --context=text!',
  'docker compose': '-f|--file=read -p|--project-name=text --env-file=list --profile=text',
  'docker run,exec,build': DOCKER,
  'docker compose up,run,exec,build': DOCKER,
  'node,tsx,ts-node': `--version|-v --test --test-only --test-reporter=read --test-name-pattern=text --check|-c
    --env-file=list -e|--eval=read! -p|--print=read! -r|--require=read!
    --import=read! program`,
  'go run': '-race -tags=text program',
  'cargo run|r': '-* --bin=text --example=text -p|--package=text --release -q|--quiet --config=text! -Z=text!',
  // Listed so that their --version and --help pass.
  'aws,az,gcloud,kubectl,helm,terraform,tofu,gcc,g++,cc,clang,kotlin,elixir,psql,mysql,sqlite3,redis-cli,brew,conda':
    '-*',
  'claude,codex,gemini,code,ffmpeg,protoc,corepack,pyenv,rbenv,asdf,podman,ninja,tar,yq,tmux': '-*',
  'ruby,perl,php': '-v -m -e|-r=read! program',
  ruby: '-c -w -I=list',
  php: '-l',
}

export const WRAPPING_BUILDING = {
  'npx,bunx': '-y|--yes --no|--no-install --bun -q -p|--package=text! -c|--call=code! package',
  'npm,pnpm,yarn,bun exec|x,dlx': '-y|--yes --no --package=text! -c|--call=code! package',
  'pnpm,yarn': 'package',
  'python|python3|python3.10|python3.11|python3.12|python3.13|python3.14':
    '-u -B --version|-V -W=text -m=command -c=read! program',
  'uv run': `${UV} -m --with=text! command`,
  'poetry,pipenv,pdm,hatch run': 'command',
  'bundle exec': 'command',
  'mise exec|x': '-C|--cd=folder -q|--quiet -c|--command=code --=command none',
  'coverage run': '--branch -m=command program',
}

export const PACKAGED = {
  'tsc,vue-tsc': '-* --outDir=write --outFile=write --declarationDir=write --tsBuildInfoFile=write',
  'vitest,jest,mocha': `-* -t|--testNamePattern=text -g|--grep=text --outputFile=write --coverage --cache
    --coverageDirectory|--coverage.reportsDirectory|--coverage.reports-directory=remove! --cacheDirectory=remove!`,
  'eslint,prettier,oxlint,stylelint': '-* -o|--output-file=write --fix|--write|-w=backup',
  'biome check,lint,format,ci': '-* --write|--fix=backup',
  'playwright test': '-* -g|--grep=text --output=remove!',
  'vite,next,astro build': '-* --outDir=remove!',
  'next lint': '-* -o|--output-file=write --fix=backup',
  turbo: '-F|--filter=text --force --continue task',
  'turbo run': '-F|--filter=text --force --continue task',
  nx: '--skip-nx-cache task read',
  'nx run': '--skip-nx-cache task read',
  'nx run-many,affected':
    '-t|--target|--targets=task -p|--projects=text --all --base=text --parallel=text --skip-nx-cache task',
  'lerna run': '--scope=text --stream --parallel task',
  'svelte-check,markdownlint,markdownlint-cli2,cspell': '-* --fix=backup',
}

export const BUILDING = {
  'npm,pnpm,yarn,bun test|t,ls|list,why|explain': `-* ${NPM}`,
  'npm,pnpm,yarn,bun outdated,audit': `${NPM} --json --long --omit=text --audit-level=text none`,
  'npm,pnpm,yarn,bun run|run-script': `-* ${NPM} task read`,
  'pnpm,yarn build,lint,typecheck,check,format': `-* ${NPM}`,
  'npm,pnpm,yarn,bun install|i|add,ci': `${NPM} --frozen-lockfile --immutable --ignore-scripts --no-audit --no-fund
    -D|--save-dev -E|--save-exact --legacy-peer-deps --prefer-offline --omit=text none`,
  'npm pkg get': 'text',
  'deno test,lint,fmt,check': '--check --filter=text',
  'pytest,unittest': `-* -k=text -m=text --basetemp=remove! --junitxml|--junit-xml=write --log-file=write --pastebin=text!
    --debug=write -o|--override-ini=text!`,
  'tox,nox': '-q -e|-s=text none',
  'mypy,pyright,flake8,pylint,black,isort,py_compile,compileall':
    '-* --install-types! --init-hook=text! --evaluation=text! --junit-xml=write --output-file=write --output=write',
  'ruff check,format': '-* --fix=backup -o|--output-file=write',
  'coverage report': '-*',
  'coverage html,xml': 'none',
  'json.tool': '--sort-keys read none',
  'pre-commit run': '-a|--all-files --files=read text read',
  'pip list,show,freeze,check': PIP_LISTING,
  'uv pip list,show,freeze,check': PIP_LISTING,
  'pip install': PIP_INSTALLING,
  'uv pip install': PIP_INSTALLING,
  'uv sync,lock,tree': `${UV} --check none`,
  'poetry,pdm install,check,show,lock,list': '--no-root --tree --with=text none',
  'cargo build|b,check|c,test|t,clippy,fmt,doc,bench,tree,metadata,fetch': CARGO,
  'cargo audit,expand,machete': '-p|--package=text --lib --json none',
  'cargo deny check': 'text',
  'cargo llvm-cov': '--workspace --all-features --html --lcov --summary-only --output-path=write none',
  'rustup toolchain,target,component list': '--installed none',
  'hatch test': '-* -k=text',
  'ty check': '-*',
  'cargo nextest run,list': CARGO,
  'rustup show': 'none',
  'go build,test,vet,fmt,list,doc,version': GO,
  'go list': '-u! -versions!',
  'go mod tidy,download,verify,graph': '-v none',
  'go mod why': '-m text',
  'go env': '-json text',
  'go tool cover': '-func=read -html=read -o=write none',
  'gofmt,goimports,gofumpt': '-l -d -s -w=backup',
  rustfmt: '--check --edition=text',
  staticcheck: '-*',
  'golangci-lint run,fmt': '-*',
  'mvn|mvnw': `-q|--quiet -B|--batch-mode -o|--offline -e -U -am -ntp -pl=list -T=text -f=read -Dtest=text -DskipTests
    -DskipITs -Dit.test=text -Dmaven.test.skip -DfailIfNoTests -Dsurefire.failIfNoSpecifiedTests -P=task -fae
    --no-transfer-progress -v|--version task`,
  'gradle|gradlew': `-q|--quiet -i|--info -s|--stacktrace --offline --no-daemon --continue --parallel --tests=text
    --console=text --rerun-tasks --warning-mode=text --configuration=text --build-cache --no-build-cache -x=text -p=folder task`,
  'dotnet build,test,restore,format,clean': '-* -o|--output=write --filter=text -p|--property=text! -s|--source=text!',
  'dotnet list,sln package,reference,list': '--outdated --vulnerable --include-transitive none',
  'rspec,rubocop,standardrb,phpunit,pest,phpstan,psalm,phpcs,pint,shellcheck': '-*',
  'php-cs-fixer fix,check': '--dry-run --diff -v',
  ctest: '-V -j=number -R=text --test-dir=list --output-on-failure none',
  'rake,just,task,mage': '-l|--list --summary --list-all task',
  mise: '-q|--quiet -C|--cd=folder task read',
  'mise run|r': '-q|--quiet -v|--verbose -f|--force -j|--jobs=number -C|--cd=folder task read',
  'mise tasks,ls|list,current,version,doctor': '--json --hidden none',
  'mise tasks ls': '--json --hidden none',
  'deno task': '-q task read',
  'pixi run': 'task',
  poe: '-q task',
  'composer run-script|run': 'task read',
  sbt: 'task',
  'bazel|bazelisk build,test': '--test_output=text --test_filter=text --keep_going|-k text',
  'flutter,dart test,analyze,format': '--coverage --no-pub --name=text --plain-name=text --set-exit-if-changed',
  'yarn workspaces list,info': '--json none',
  'golangci-lint,terraform,helm,deno,zig version': '--short none',
  'golangci-lint linters': 'none',
  'actionlint,yamllint,hadolint,govulncheck,basedpyright': '-f=text --strict',
  cmake: '--build=list -j|--parallel=number --config=text -t|--target=task none',
  'rails test': '-*',
  'rails routes,about,db:migrate:status,zeitwerk:check': '-g=text -c=text none',
  'gem list': 'text',
  'bundle install,check,list,outdated': '--quiet none',
  'composer install,validate,show,test,outdated,audit,dump-autoload': '-n|--no-interaction --no-dev none',
  'php artisan test': '-*',
  'php artisan route:list,migrate:status': '--path=text --name=text --json none',
  'terraform,tofu validate,fmt': '-check -diff -recursive -no-color none',
  'make|gmake': '-j|--jobs -k -s|--silent -n|--dry-run -B -C|--directory=folder -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 task',
  'swift,mix,zig build,compile,test': '-* --test-cmd=text!',
  'docker ps,images,logs,version': `${DOCKER} -f|--filter=text text`,
  'docker compose ps,logs,ls,images': '-* text',
  'docker info,stats': '--no-stream --format=text none',
  'docker image,container,volume,network ls': '-a|--all -q|--quiet -f|--filter=text --format=text text',
}

export const RISKY_BUILDING = {
  'mise test-tool': '-*',
  'npm,pnpm view|info|show': '--json text',
  'npm pack': '--dry-run --json --ignore-scripts text',
  'go clean': '-*',
  'docker rm,rmi,kill': '-* -f|--force text',
  'docker system,volume,image,container prune,rm': '-* -f|--force text',
  'docker compose down': '-* -v|--volumes! text',
}

export const SENDING_BUILDING = {
  'npm,pnpm,yarn,bun publish,unpublish,deprecate,login': `-* ${NPM}`,
  'cargo,uv,poetry publish': '-*',
  'twine upload': '-*',
  'gem push': '-*',
  'dotnet nuget push': '-*',
  'docker push,pull,login': '-*',
}
