import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createDoor, memory } from '../../src/index.ts'
import { loadPolicy } from '../../src/load-policy.ts'
import { decide } from '../../src/policy/index.ts'
import { policyOf, scratch } from '../policy/helpers.ts'
import { sized } from '../support/size.ts'
import { shellProject } from './helpers.ts'

const { coding, root, shell } = shellProject()

test('shell-01-denied-later-in-chain', () => {
  const check = shell({ allow: 'npm test', deny: 'git reset --hard' })
  const { decision, reasons } = check.full('npm test && git reset --hard HEAD~2')
  expect(decision).toBe('deny')
  expect(reasons[0].message).toContain('git reset --hard')
  expect(reasons[0].forModel).toContain('git reset')
})

test('shell-02-all-parts-allowed', () => {
  const check = shell({ allow: ['git log', 'grep', 'head'] })
  expect(check("git log --oneline 2>&1 | grep -i 'fix|typo' | head -n 5")).toBe('allow')
  expect(check('git log > a.txt')).toBe('ask')
  expect(check('ls')).toBe('ask')
})

test('shell-03-same-command-respelled', () => {
  const check = shell({ deny: 'rm -r' })
  for (const flags of ['-fr', '-v -r', '--force --recursive', '-R', '--rec'])
    expect(check(`rm ${flags} ./fixture-dir`)).toBe('deny')
  expect(check('rm -- -r')).toBe('ask')
})

test('shell-04-wrapped', () => {
  const check = shell({ deny: 'git push --force', default: 'ask', allow: 'teamrun' })
  expect(check('env CI=1 git -C site push --force')).toBe('deny')
  expect(check("sh -c 'git push -f origin demo'")).toBe('deny')
  expect(check('teamrun git push --force')).toBe('deny')
  expect(check('git push origin +main')).toBe('deny')
})

test('shell-05-only-mentioned', () => {
  const check = shell({ allow: ['git commit', 'git push'], deny: ['rm -r', 'git push --force'] })
  expect(check("git commit -m 'explain why rm -rf and push --force are banned' && git push origin menu-fixes")).toBe(
    'allow',
  )
})

test('shell-06-read-only-that-writes', () => {
  for (const check of [coding, shell({ allow: ['find', 'sort'] })]) {
    expect(check("find ./fixture-dir -name '*.bak'")).toBe('allow')
    expect(check("find ./fixture-dir -name '*.bak' -delete")).toBe('ask')
    expect(check('sort -o list.txt list.txt')).toBe('ask')
  }
})

test('shell-07-secret-file-via-shell', () => {
  const check = shell({ allow: 'grep', files: { deny: '.env*' } })
  expect(check.codes('grep -n MAIL .env.staging')).toEqual(['path-denied'])
})

test('an allow rule lifts only what it names', () => {
  const allow = ['git', 'git push origin', 'rm', 'cat', 'npm run db:*', 'npx knip *', './scripts/seed.sh', 'sort -o']
  const check = shell({ preset: 'coding', allow })
  const allowed = ['git st', 'git push origin x', 'rm -rf src', 'npm run db:up', 'npx knip --fix', 'sort -o b a.txt']
  for (const command of [...allowed, 'cd scripts && ./seed.sh']) expect(check(command), command).toBe('allow')
  const asked = [
    'git clean -f',
    'git push other',
    'git push origin -f',
    'rm $(ls)',
    'rm ../x',
    'rm -rf .git',
    'seed.sh',
  ]
  for (const command of [...asked, 'cd src && ./scripts/seed.sh']) expect(check(command), command).toBe('ask')
  expect(check('cat .env')).toBe('deny')
})

test('ask beats allow, and the default covers the rest', () => {
  const check = shell({ allow: ['ls', 'kubectl'], ask: ['ls -R', 'kubectl delete'], default: 'deny' })
  const commands = ['ls', 'ls -lR', 'kubectl -n x delete pod', 'pwd', 'ls $X', 'ls /']
  expect(commands.map((command) => check(command))).toEqual(['allow', 'ask', 'ask', 'deny', 'deny', 'deny'])
})

test('a word before the subcommand does not hide it from a rule', () => {
  const check = shell({ allow: ['cargo', 'git'], deny: ['cargo publish', 'git push'] })
  const commands = ['cargo +nightly publish', 'cargo +mine publish', 'git --namespace x push', 'git stash push']
  expect(commands.map((command) => check(command))).toEqual(['deny', 'deny', 'deny', 'allow'])
})

test('a long script can be written through a here-document', () => {
  const script = 'a=$(dirname "$0") && echo $(CC) $(basename \'x y\')\n'.repeat(1500)
  expect(coding(`cat > build.sh <<'EOF'\n${script}EOF`)).toBe('allow')
})

test('a rule may name the value of a flag', () => {
  const check = shell({ allow: ['curl', 'date'], deny: 'curl -X DELETE' })
  expect(check('curl --request=DELETE https://example.com')).toBe('deny')
  expect(check('curl -sXDELETE https://example.com')).toBe('deny')
  expect(check('curl -X "$(date)" https://example.com')).toBe('ask')
  expect(check('curl -X GET https://example.com')).toBe('allow')
})

test('a policy teaches it programs and variables', () => {
  const programs = { ship: '-f|--force! -o=write text', teamrun: '--profile=text command' }
  const check = shell({ preset: 'coding', programs, allow: ['ship', 'teamrun'], env: 'STAGE' })
  expect(check('STAGE=a teamrun --profile .env ship /text')).toBe('allow')
  expect(check.codes('teamrun ship --force')).toEqual(['command-risky'])
  expect(check.codes('ship -o package.json')).toEqual(['path-runs-later'])
})

test('settings that could not work are refused at load', () => {
  expect(() => shell({ allow: 'a && b' })).toThrow('one plain command')
  expect(() => shell({ deny: 'Bash(rm:*)' })).toThrow('one plain command')
  expect(() => shell({ programs: { x: '-o=wirte' } })).toThrow('write')
})

test('every reason to ask is given, and none quotes the command', () => {
  const { reasons } = coding.full('hunter2 && git push && cat /hunter2')
  expect(reasons.map(({ code }) => code)).toEqual(['command-unlisted', 'command-sends', 'path-outside-root'])
  expect(JSON.stringify(reasons)).not.toContain('hunter2')
})

test("paths start at the host's folder", () => {
  expect(coding('cat ../a.txt', { cwd: `${root}/src` })).toBe('allow')
  expect(coding('cat innocent', { cwd: `${root}/down` })).toBe('deny')
  expect(coding('npm test', { cwd: '/' })).toBe('ask')
})

test('the documented policy guards itself and the store, for files and commands alike', async () => {
  const top = scratch({ 'rules/p.yaml': /```yaml\n(.*?)```/s.exec(readFileSync('docs/reference/shell.md', 'utf8'))[1] })
  const policy = await loadPolicy(`${top}/rules/p.yaml`)
  const facts = { protectedPaths: [`${top}/rules/state/db`] }
  const answers = (file) => [
    ...[`cat ${file}`, `touch ${file}`].map((command) => decide(policy, { tool: 'Bash', args: { command } }, facts)),
    ...['Read', 'Edit'].map((tool) => decide(policy, { tool, args: { file_path: file } }, facts)),
  ]
  const expected = {
    'allow allow': ['a.ts', '.env.example', 'src/env.ts', '.claude/worktrees/x/a.ts'],
    'allow ask': ['package.json', '.git/config', 'Makefile'],
    'ask ask': ['../x'],
    'deny deny': ['p.yaml', 'state/db-wal', '.env.local', '../.ssh/config', '.claude/settings.local.json'],
  }
  for (const [pair, files] of Object.entries(expected))
    for (const file of files)
      expect(
        answers(file)
          .map(({ decision }) => decision)
          .join(' '),
        file,
      ).toBe(`${pair} ${pair}`)
  expect(decide(policy, { tool: 'Bash', args: { command: 'rm -r state' } }, facts).decision).toBe('deny')
})

test('a door holds a call that a rule asks about, with its final path', async () => {
  const policy = policyOf({ x: { path: { root, ask: '*.txt' } } })
  const ran = []
  const chat = createDoor({ policy, store: memory(), tools: { t: { run: ({ x }) => ran.push(x) } } }).conversation({
    id: 'c',
    user: 'u',
  })
  const held = await chat.run({ id: '1', tool: 't', args: { x: 'a.txt' } })
  expect([held.status, held.reasons[0].code, ran]).toEqual(['pending', 'path-asks', []])
  expect(decide(policy, { tool: 't', args: { x: 'a.txt' } }).args).toEqual({ x: `${root}/a.txt` })
})

test.each([
  ['length', `echo ${'a'.repeat(100_000)}`],
  ['open substitutions', '$('.repeat(40_000)],
  ['open substitutions that seem closed', "$(')' ".repeat(15_000)],
  ['a wildcard', `ls ${'*a'.repeat(40_000)}`],
  ['nesting', `${'echo $('.repeat(60)}ls${')'.repeat(60)}`],
  ['wrappers', `${'env '.repeat(100)}ls`],
  ['braces', `echo ${'{a,b}'.repeat(40)}`],
  ['a range', 'echo {1..999999999}'],
  ['loops', `${'for a in 1 2 3 4; do '.repeat(20)}ls${'; done'.repeat(20)}`],
  ['doubling', `a=aaaaaaaa; ${'a=$a$a; '.repeat(60)}`],
])('refuses past the limit on %s', (_, command) => expect(coding.codes(command)).toEqual(['command-too-large']))

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`
const PREFIXES = ['env CI=1', 'sudo -u x', 'timeout 5', 'nice -n 1', 'command', 'nohup', 'xargs', 'uv run', 'exec']
const WRAPS = [
  ...PREFIXES.map((prefix) => (c) => `${prefix} sh -c ${quoted(c)}`),
  ...['&&', '||', ';', '|', '&', '\n'].flatMap((op) => [(c) => `ls ${op} ${c}`, (c) => `${c} ${op} ls`]),
  (c) => `( ${c} )`,
  (c) => `{ ${c}; } 2>&1`,
  (c) => `echo "$( ${c} )"`,
  (c) => `cat <( ${c} )`,
  (c) => `x=$( ${c} )`,
  (c) => `ls > "$( ${c} )"`,
  (c) => `[[ -n $( ${c} ) ]]`,
  (c) => `echo $(( $( ${c} ) + 1 ))`,
  (c) => `if true; then ls; else ${c}; fi`,
  (c) => `for i in 1; do ${c}; done`,
  (c) => `until ${c}; do ls; done`,
  (c) => `case a in b) ${c};; esac`,
  (c) => `f() { ${c}; }`,
  (c) => `exit; ${c}`,
  (c) => `echo \`${c.replace(/[\\`$]/g, '\\$&')}\``,
  (c) => `ls \\\n -l\r\n${c}`,
  (c) => `echo {a,"$( ${c} )"}`,
  (c) => `echo "\${CI:-$( ${c} )}"`,
  (c) => `eval ${quoted(c)}`,
  (c) => `bash <<< ${quoted(c)}`,
  (c) => `find . -exec bash -ec ${quoted(c)} ';'`,
]

test('wrapping or chaining a denied command leaves it denied', () => {
  const allow = ['rm', 'git push --force', 'sudo', 'eval', 'doorward']
  const check = shell({ preset: 'coding', allow, deny: ['rm -r', 'git push --force'] })
  const denied = fc.constantFrom('rm -fr src', 'r\\m src --recursive', 'git push -f', 'cat .env', 'doorward approve 1')
  const wraps = fc.array(fc.constantFrom(...WRAPS), { maxLength: 4 })
  fc.assert(
    fc.property(fc.constantFrom('', ...PREFIXES), denied, wraps, (prefix, command, around) => {
      const line = around.reduce((inner, wrap) => wrap(inner), `${prefix} ${command}`)
      expect(check.codes(line).join(), line).toMatch(/^(?:command-denied|command-protected|path-secret)$/)
    }),
    { numRuns: sized(300, 1000) },
  )
})

test('no text makes the check itself fail', () => {
  const piece = fc.constantFrom(...'ls|cd| | |a|$|(|)|{|}|[|]|*|,|\'|"|\\|`|<|>|;|&|\n|=|~|/|..|-|é|😀'.split('|'))
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      expect(coding.codes(`ls ${pieces.join('')}`)).not.toContain('check-failed')
    }),
    { numRuns: sized(600, 2000) },
  )
})

test('a question about inline code does not advise a rule that cannot be written', () => {
  const why = (line) => coding.full(line).reasons[0].message
  for (const line of ['node -e "1 + 1"', 'node --print 1', 'python3 -c "print(1)"'])
    expect(why(line), line).toContain('put the code in a script')
  expect(why('npm install -D vitest')).toContain('in a way that no rule allows')
})
