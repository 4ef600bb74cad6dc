import { decide, definePolicy } from '../../dist/index.js'
import { compare, type Row } from '../measure.ts'
import { commandsIn } from '../tree-sitter.ts'

// Commands are only judged, never run.
const LINES = {
  'a short command': 'git status',
  'a chain with files': 'cd src && grep -rn "TODO" policy | sort | head -n 20 && npm test 2>&1 | tail -n 30',
  'a 50 kB here-document': `cat > notes.md <<'EOF'\n${'One more line of the notes, with $signs in it.\n'.repeat(1100)}EOF`,
}

export async function* rows(): AsyncGenerator<Row> {
  const command = { shell: { root: '.', preset: 'coding' } } as const
  const policy = definePolicy({ version: 1, tools: { Bash: { risk: 'safe', args: { command } } } })
  for (const [job, line] of Object.entries(LINES)) {
    const judge = (): string => decide(policy, { tool: 'Bash', args: { command: line } }).decision
    if (judge() !== 'allow') throw new Error(`Expected ${job} to be allowed.`)
    yield compare(`Judge ${job}`, judge, 'tree-sitter-bash (only lists the commands)', () => commandsIn(line))
  }
}
