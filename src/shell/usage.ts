// One line says what a program's arguments mean: `-r|--reverse -o|--output=write --compress-program=text! read`.
import { suggest } from '../base/suggest.ts'

/** What a flag's value or an operand is. docs/reference/shell.md explains each. */
const KINDS = [
  ...['text', 'any', 'pair', 'none', 'number', 'task', 'manifest', 'branch', 'refspec', 'sed', 'awk', 'jq', 'printf'],
  ...['url', 'data', 'repo', 'revision', 'ldflags'],
  ...['list', 'search', 'names', 'read', 'write', 'remove', 'into', 'folder', 'backup'],
  ...['command', 'package', 'program', 'script', 'code', 'exec'],
] as const

export type Kind = (typeof KINDS)[number]

export interface ProgramFlag {
  /** Its first spelling, which stands for all of them. */
  readonly name: string
  readonly kind: Kind | undefined
  /** `!`: only a rule that names it allows it. */
  readonly risky: boolean
  /** `+`: it takes the place of the first operand, as `-e` does for grep. */
  readonly replaces: boolean
}

export interface Usage {
  readonly flags: ReadonlyMap<string, ProgramFlag>
  /** `-*`: flags that are not listed are harmless. */
  readonly open: boolean
  /** The last one repeats. */
  readonly operands: readonly Kind[]
}

const FLAG = /^(-[^=!+]+)(?:=(\w+))?([!+]*)$/

function kindOf(word: string): Kind {
  const kind = KINDS.find((known) => known === word)
  if (!kind) throw new Error(`has a word that is neither a flag nor a kind of value. ${suggest(word, KINDS)}`)
  return kind
}

/** Later lines add flags to earlier ones, and replace their operands. */
export function readUsage(...lines: string[]): Usage {
  const flags = new Map<string, ProgramFlag>()
  let operands: Kind[] = ['read']
  for (const line of lines) {
    const kinds: Kind[] = []
    for (const word of line.match(/\S+/g) ?? []) {
      const [, spelt, kind, marks = ''] = FLAG.exec(word) ?? []
      if (spelt === undefined) {
        kinds.push(kindOf(word))
        continue
      }
      const spellings = spelt.split('|')
      const flag = {
        name: spellings[0] as string,
        kind: kind === undefined ? undefined : kindOf(kind),
        risky: marks.includes('!'),
        replaces: marks.includes('+'),
      }
      for (const spelling of spellings) flags.set(spelling, flag)
    }
    if (kinds.length > 0) operands = kinds
  }
  return { flags, open: flags.delete('-*'), operands }
}
