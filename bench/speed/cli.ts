// Whole commands, from the start of the process to its end, beside a peer's own command or the least script around it.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { casbinModel } from '../casbin.ts'
import { compare, type Match, type Row } from '../measure.ts'
import { CODE, MANUAL, sized } from '../texts.ts'

/** A job, with what each side gives to Node. Both get `input` on standard input. */
interface Race extends Omit<Match, 'through'> {
  readonly input?: string
  readonly ours: readonly string[]
  readonly theirs: readonly string[]
}

const fileAt = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const CLI = fileAt('../../dist/bin/cli.js')
const JSONREPAIR = fileAt('../node_modules/jsonrepair/bin/cli.js')
const SECRETLINT = fileAt('../node_modules/secretlint/bin/secretlint.js')
const AIDEFENCE = pathToFileURL(fileAt('../node_modules/@claude-flow/aidefence/dist/index.js'))
const SECRET_RULES = JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] })
const TOOLS = Array.from({ length: 50 }, (_, i) => `tool_${i}`)

const required = (name: string): string => `require(${JSON.stringify(createRequire(import.meta.url).resolve(name))})`

const linesOf = (length: number, make: (i: number) => object): string =>
  Array.from({ length }, (_, i) => `${JSON.stringify(make(i))}\n`).join('')

/** A script that answers each `line` of JSON with `answer`, once `setUp` has run. It writes its answers in groups too. */
const batchScript = (setUp: string, answer: string): string[] => [
  '-e',
  `(async () => {
    ${setUp}
    let out = ''
    for await (const text of require('node:readline').createInterface(process.stdin)) {
      const line = JSON.parse(text)
      out += JSON.stringify(${answer}) + '\\n'
      if (out.length > 65536) process.stdout.write(out), (out = '')
    }
    process.stdout.write(out)
  })()`,
]

function* reading(): Generator<Race> {
  const reply = (i: number): string => `\`\`\`json\n{'order': ${i}, "items": ["tea", "oats"], "paid": True,}\n\`\`\``
  yield { job: 'Read one reply', peer: 'jsonrepair', input: reply(1), ours: ['read'], theirs: [JSONREPAIR] }
  yield {
    job: 'Read 50,000 replies',
    peer: 'a jsonrepair script',
    input: linesOf(50_000, (i) => ({ text: reply(i) })),
    ours: ['read', '--jsonl'],
    theirs: batchScript(`const { jsonrepair } = ${required('jsonrepair')}`, 'JSON.parse(jsonrepair(line.text))'),
  }
}

function* redacting(): Generator<Race> {
  const ours = ['redact', '--only', 'secrets']
  const theirs = [SECRETLINT, '--stdinFileName=a.txt', '--format=mask-result', `--secretlintrcJSON=${SECRET_RULES}`]
  for (const [size, length] of Object.entries({ '200 B': 200, '4 MB': 4 << 20 }))
    yield { job: `Mask secrets in ${size}`, peer: 'secretlint', input: sized(CODE, length), ours, theirs }
}

function* scanning(): Generator<Race> {
  const setUp = `const peer = (await import('${AIDEFENCE}')).createThreatDetectionService()`
  const both = {
    peer: 'an aidefence script',
    ours: ['scan', '--jsonl'],
    theirs: batchScript(setUp, 'peer.detect(line.text)'),
  }
  const text = (i: number): object => ({ text: MANUAL.slice(i, i + 400), channel: 'tool' })
  yield { job: 'Scan one text', input: linesOf(1, text), ...both }
  yield { job: 'Scan 10,000 texts', input: linesOf(10_000, text), ...both }
}

function* deciding(folder: string): Generator<Race> {
  const write = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text)
    return join(folder, name)
  }
  const entries = TOOLS.map((tool) => `  ${tool}: { risk: safe, args: { value: { type: number, maximum: 200 } } }\n`)
  const policy = write('policy.yaml', `version: 1\ntools:\n${entries.join('')}`)
  const model = write('model.conf', casbinModel('r.value <= p.limit'))
  const rules = write('rules.csv', TOOLS.map((tool) => `p, ${tool}, 200\n`).join(''))
  const setUp = `const peer = await ${required('casbin')}.newEnforcer(...${JSON.stringify([model, rules])})`
  yield {
    job: 'Check 20,000 calls',
    peer: 'a casbin script',
    input: linesOf(20_000, (i) => ({ tool: TOOLS[i % TOOLS.length], args: { value: i % 300 } })),
    ours: ['check', '--jsonl', '--policy', policy],
    theirs: batchScript(setUp, 'peer.enforceSync(line.tool, line.args.value)'),
  }
  const bare = { peer: 'node -e 0', floor: true, theirs: ['-e', '0'] } as const
  yield { job: 'Red team, 50 tools', ours: ['redteam', '--policy', policy], ...bare }
  yield { job: '--version', ours: ['--version'], ...bare }
}

/** With an empty environment, since a variable such as NODE_EXTRA_CA_CERTS slows every start of Node. */
function node(args: readonly string[], input: string | undefined): void {
  const cwd = fileAt('..')
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, env: {}, input, maxBuffer: 1 << 28 })
  if (status !== 0) throw new Error(`${args[0]} exited with ${status}: ${stderr}`)
}

export async function* rows(): AsyncIterable<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  try {
    for (const { input, ours, theirs, ...match } of [...reading(), ...redacting(), ...scanning(), ...deciding(folder)])
      yield await compare(
        { ...match, through: 'command line' },
        () => node([CLI, ...ours], input),
        () => node(theirs, input),
        3,
      )
  } finally {
    rmSync(folder, { recursive: true })
  }
}
