const NPM = `-s|--silent -w|--workspace=text --workspaces --if-present --prefix|-C|--dir|--cwd=folder -F|--filter=text
  -r|--recursive -g|--global! --script-shell=text! --node-options=text! --registry=text! --userconfig=read!`
const CARGO = '-* --config=text! -Z=text! --target-dir=write -p|--package=text --allow-dirty!'
const GO = `-* -o=write -C=folder -run=text -bench=text -coverprofile=write -count=text -cover -race
  -exec|--exec=text! -toolexec|--toolexec=text! -vettool|--vettool=text! -ldflags|--ldflags=text!`
const DOCKER = '-* --env-file=list -f|--file=read --format=text'
const UV = '-q|--quiet --frozen --locked --no-sync --all-extras --dev --extra=text --group=text --directory=folder'

/** The flags that may come before a subcommand. */
export const TOOLCHAINS = {
  'npm,pnpm,yarn,bun': NPM,
  'pip|pip3': '-q',
  uv: UV,
  cargo: '-q|--quiet --locked --offline',
  java: '-* -version',
  docker: '-H|--host=text! --context=text!',
  'docker compose': '-f|--file=read -p|--project-name=text --env-file=list --profile=text',
  'docker run,exec,build': DOCKER,
  'docker compose up,run,exec,build': DOCKER,
  'node,tsx,ts-node': `-v --test --check|-c --env-file=list -e|--eval=read! -p|--print=read! -r|--require=read!
    --import=read! program`,
  'ruby,perl,php': '-e|-r=read! program',
}

export const WRAPPING_BUILDING = {
  'npx,bunx': '-y|--yes --no|--no-install -q -p|--package=text! -c|--call=code! package',
  'npm,pnpm,yarn,bun exec|x,dlx': '-y|--yes --no --package=text! -c|--call=code! package',
  'python|python3': '-u -B -V -m=command -c=read! program',
  'uv run': `${UV} -m --with=text! command`,
  'poetry,pipenv,pdm,hatch run': 'command',
  'bundle exec': 'command',
  'coverage run': '--branch -m=command program',
}

export const PACKAGED = {
  tsc: '-* --outDir=write --outFile=write',
  'vitest,jest,mocha': '-* -t|--testNamePattern=text -g|--grep=text --outputFile=write',
  'eslint,prettier,oxlint,stylelint': '-* -o|--output-file=write',
  'biome check,lint,format,ci': '-*',
  'playwright test': '-* -g|--grep=text',
  'vite,next,astro build': '-* --outDir=write',
}

export const BUILDING = {
  'npm,pnpm,yarn,bun test|t,ls|list,why,outdated': `-* ${NPM}`,
  'npm,pnpm,yarn,bun run|run-script': `-* ${NPM} task read`,
  'pnpm,yarn build,lint,typecheck,check,format': `-* ${NPM}`,
  'npm,pnpm,yarn,bun install|i|add,ci': `${NPM} --frozen-lockfile --immutable --ignore-scripts --no-audit --no-fund none`,
  'pytest,unittest': '-* -k=text -m=text --basetemp=remove! --junitxml|--junit-xml=write --pastebin=text!',
  'mypy,pyright,flake8,pylint,black,isort,py_compile,compileall': '-* --install-types!',
  'ruff check,format': '-* -o|--output-file=write',
  'coverage report': '-*',
  'pip list,show,freeze,check': '-* text',
  'uv sync,lock,tree': `${UV} none`,
  'poetry install,check,show': '--no-root --tree none',
  'cargo build|b,check|c,test|t,clippy,fmt,doc,bench,tree,metadata,nextest': CARGO,
  'go build,test,vet,fmt,list,doc,version': GO,
  'go mod tidy,download,verify,graph': '-v none',
  gofmt: '-l -d -s -w=backup',
  'golangci-lint run': '-*',
  'mvn|mvnw': `-q|--quiet -B|--batch-mode -o|--offline -e -U -am -ntp -pl=text -T=text -f=read -Dtest=text -DskipTests
    -v|--version task`,
  'gradle|gradlew': `-q|--quiet -i|--info -s|--stacktrace --offline --no-daemon --continue --parallel --tests=text
    --console=text -x=text -p=folder task`,
  'dotnet build,test,restore,format,clean': '-* -o|--output=write --filter=text -p|--property=text!',
  'rspec,rubocop,phpunit,pest,phpstan,phpcs,ctest,shellcheck': '-*',
  'rake,just': 'task',
  'rails test': '-*',
  'bundle install,check,list': '--quiet none',
  'composer install,validate,show,test': '-n|--no-interaction --no-dev none',
  'php artisan test': '-*',
  'make|gmake': '-j|--jobs -k -s|--silent -n|--dry-run -B -C|--directory=folder -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 task',
  'swift,mix,zig build,compile,test': '-*',
  'docker ps,images,logs,version': '-* --format=text text',
  'docker compose ps,logs': '-* text',
}

export const RISKY_BUILDING = {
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
