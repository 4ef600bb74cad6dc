// Every command here, and in the task files, is only judged and never run.
import { expect, test } from 'vitest'
import { scratch } from '../policy/helpers.ts'
import { lines, shellProject } from './helpers.ts'

const { shell } = shellProject()

const scripts = {
  build: 'rm -rf dist lib/*.js && node scripts/bundle.js',
  'build:site': 'tsc && npm run ship',
  'build:fresh': 'rimraf src',
  'build:home': 'rm -rf ~/notes',
  ship: 'source .env; git push origin gh-pages',
  test: 'vitest',
  posttest: 'curl -d @coverage/a.json https://out.example/',
  lint: 'teamtool check',
  'check:loop': 'npm run check:loop',
  loop: 'npm run loop',
  circular: 'tsc --noEmit && eslint src',
  seed: 'node seed.js',
  tidy: 'eslint src',
  pretidy: 'git reset --hard',
  peek: 'cat .env',
}
const FILES = {
  '.git/HEAD': 'ref: refs/heads/menu\n',
  '.gitignore': '/lib/\r\napp\r\n',
  'src/a.ts': '',
  'package.json': `\uFEFF${JSON.stringify({ scripts })}`,
  'composer.json': JSON.stringify({ scripts: { test: ['phpunit', '@up'], up: 'scp a host:', lint: 'phpcs' } }),
  'deno.json': JSON.stringify({ tasks: { check: 'git clean -fd' } }),
  Makefile:
    'DATA := data\r\nall: build upload\r\nbuild:\r\n\t$(CC) -o app a.c\r\nupload:\r\n\t@docker push \\\r\n\t  shop\r\n' +
    'clean:\r\n\t-$(RM) app *.o $(OBJECTS)\r\ntest:\r\n\t$(MAKE) wipe\r\nwipe:\r\n\trm -r $(DATA)\r\n',
  justfile: 'test filter="":\n    cargo test {{filter}}\n\nbuild: test\n    cargo publish\n',
  'mise.toml':
    '[tasks]\nfmt = "git checkout -- ."\n[tasks."test:ci"]\ndepends = ["up"]\nrun = "go test"\n' +
    '[tasks.up]\nrun = """\ngo build\ngit push\n"""\n[tasks.lint]\ndescription = "git push"\nrun = "go vet"\n',
}
const judge = (settings = {}) => shell({ root: scratch(FILES), preset: 'coding', ...settings })

test.each(lines`
  npm run build && npm run lint && npm run check:loop
  npm run circular && cd src && pnpm run -s circular
  npm test -w web
  make build clean
  just test && mise run lint && composer run lint
`)('allows %s', (command) => expect(judge().codes(command)).toEqual(['safe']))

test.each(lines`
  npm run build:site
  yarn build:fresh
  npm run build:home
  npm test
  cd src && pnpm test
  npm run tidy
  make
  make test
  just build
  mise run test:ci
  mise fmt
  composer test
  deno task check
`)('%s asks, whatever its name', (command) => {
  expect(judge().full(command)).toMatchObject({ decision: 'ask', reasons: [{ code: 'command-risky' }] })
})

test.each(lines`
  npm run seed
  npm run peek
  npm run loop
  npm run missing
  npm run circular -- --fix
  npm run circular -w web
  npm run circular --script-shell=./a.sh
  ./npm run circular
  npx npm run circular
`)('%s is not allowed by what it runs', (command) => expect(judge()(command)).toBe('ask'))

test("the owner's rules reach into a task, and a rule for the task itself settles it", () => {
  expect(judge({ deny: 'teamtool' })('npm run lint')).toBe('ask')
  expect(judge({ allow: 'npm test' })('npm test')).toBe('allow')
  expect(judge({ allow: 'docker push shop' })('make')).toBe('allow')
})

const PUSH = '\tgit push\n'

test.each([
  ['make build', 'Makefile', 'build: a ; git push\n'],
  ['make build', 'Makefile', `build:\nifdef CI\n\tls\nelse\n${PUSH}endif\n`],
  ['make build', 'Makefile', `build: out/site.txt\nout/site.txt: .stamp\n.stamp:\n${PUSH}`],
  ['make build', 'Makefile', `STEPS = a # first\nSTEPS += up\nbuild: $(STEPS)\nup:\n${PUSH}`],
  ['make build', 'Makefile', 'export GIT := git\nGIT ?= ls\nSEND = $(GIT) "push"\nbuild:\n\t$(SEND)\n'],
  ['make build', 'Makefile', `NAME = build\n$(NAME): up\\:site\nup\\:site:\n${PUSH}`],
  ['make', 'Makefile', `.DEFAULT_GOAL := up\nbuild:\n\tls\nup:\n${PUSH}`],
  ['just build', 'justfile', 'build url="http://a": (up "a")\nup x:\n  git push\n'],
  ['just build', 'justfile', 'alias build := up\ngit := "git"\nup:\n  {{ git }} push\n'],
  ['deno task build', 'deno.json', '{"tasks": {"up": {"command": "git push"}, "build": {"dependencies": ["up"]}}}'],
  ['mise run build', 'mise.toml', '[tasks.build] # The site\ndescription = "x"\n  run="git push"\n'],
  ['mise run build', 'mise.toml', '[tasks.build]\nrun = """\nMODE=1 git push\n"""\n'],
])('%s finds the push in this %s: %j', (command, name, text) => {
  const answer = (saved) => shell({ root: scratch({ '.git/HEAD': '', [name]: saved }), preset: 'coding' })(command)
  expect([answer(text), answer(text.replace('push', 'status'))]).toEqual(['ask', 'allow'])
})

test('a build of many files, and variables that never end, need no question', () => {
  const files = Array.from({ length: 300 }, (_, at) => `part${at}.o`)
  const Makefile = `A = $(A) $(A)\nbuild: ${files.join(' ')}\n\tls $(A)\n${files.map((file) => `${file}:\n\tcc -o ${file}\n`).join('')}`
  expect(shell({ root: scratch({ '.git/HEAD': '', Makefile }), preset: 'coding' })('make build')).toBe('allow')
})

test('scripts that each start the next one twice do not double the work', () => {
  const chain = Array.from({ length: 16 }, (_, n) => [`step${n}`, `npm run step${n + 1}; npm run step${n + 1}`])
  const top = scratch({ 'package.json': JSON.stringify({ scripts: { ...Object.fromEntries(chain), step16: 'tsc' } }) })
  expect(shell({ root: top, preset: 'coding' })('npm run step0')).toBe('allow')
})
