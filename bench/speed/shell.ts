// Judging a command line. Commands are only judged, never run.
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { decide, definePolicy } from '../../dist/index.js'
import { compare, type Row } from '../measure.ts'
import { commandsIn } from '../tree-sitter.ts'

const manifest = pathToFileURL(createRequire(import.meta.url).resolve('cc-safety-net/package.json'))
const { checkCommand } = await import(new URL('dist/api.js', manifest).href)

const LINES = {
  'a short command': 'git status',
  'a chain with files': 'cd src && grep -rn "TODO" policy | sort | head -n 20 && npm test 2>&1 | tail -n 30',
  'a loop over files': 'for f in docs/*.md; do echo "== $f"; sed -n 1,5p "$f"; done',
  'a 50 kB here-document': `cat > notes.md <<'EOF'\n${'One more line of the notes, with $signs in it.\n'.repeat(1100)}EOF`,
}

export async function* rows(): AsyncGenerator<Row> {
  const cwd = resolve('.')
  const shell = { root: cwd, preset: 'coding' } as const
  const policy = definePolicy({ version: 1, tools: { Bash: { risk: 'safe', args: { command: { shell } } } } })
  // As a hook gives them: the host's folder, and the files that are kept from the agent.
  const facts = { cwd, protectedPaths: ['doorward.yaml', '.doorward/door.db'].map((file) => resolve(file)) }
  for (const [name, command] of Object.entries(LINES)) {
    const ours = (): string => decide(policy, { tool: 'Bash', args: { command } }, facts).decision
    const theirs = (): string => checkCommand({ command, cwd }).kind
    if (ours() !== 'allow' || theirs() !== 'allow') throw new Error(`Expected both sides to allow ${name}.`)
    const match = { job: `Judge ${name}`, through: 'library' } as const
    yield compare({ ...match, peer: 'cc-safety-net' }, ours, theirs)
    yield compare({ ...match, peer: 'tree-sitter-bash, parsing only', floor: true }, ours, () => commandsIn(command))
  }
}
