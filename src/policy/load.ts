import type { Document } from 'yaml'
import { builtin } from '../base/builtin.ts'
import { DoorwardError, messageOf } from '../base/error.ts'
import { buildPolicy } from './define.ts'
import { invalidPolicy, type Key, type Source } from './place.ts'
import type { Policy } from './types.ts'

type Yaml = typeof import('yaml')

export const NAMES = ['doorward.yaml', 'doorward.yml', 'doorward.json']
const LARGEST_FILE = 4 * 1024 * 1024
const MOST_ALIASES = 10_000

/** What pasting leaves in a file, and the parser's messages do not name. */
const SUSPECTS = [
  [/^```/m, 'is a Markdown fence: remove it.'],
  [/^[ \t]*\/[/*]/m, 'is a comment that JSON and YAML do not have: remove it.'],
  [/\u00a0/, 'has a no-break space: use a plain one.'],
  [/^ *\t+ *[\w-]/m, 'is indented with a tab: use spaces.'],
] as const

/** Loads a policy file, YAML or JSON. With no path, it looks in the working folder. */
export async function loadPolicy(path: string = findPolicy()): Promise<Policy> {
  const { input, source } = await readPolicy(path)
  return buildPolicy(input, source)
}

/** A policy file's text, and the data in it. */
export async function readPolicy(path: string): Promise<{ text: string; input: unknown; source: Source }> {
  const file = builtin('node:path').resolve(path)
  const saved = readText(path)
  const text = saved.replace(/\r\n?/g, '\n')
  const yaml = await import('yaml')
  const lineCounter = new yaml.LineCounter()
  // JSON is YAML too, and this way it gets line numbers and a check for repeated keys.
  const document = yaml.parseDocument(text, { lineCounter, merge: true, prettyErrors: false, stringKeys: true })
  const where = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`

  // Only the first: those after a syntax error mostly follow from it.
  const [error] = [...document.errors, ...document.warnings].sort((a, b) => a.pos[0] - b.pos[0])
  if (error) {
    const suspect = SUSPECTS.find(([pattern]) => pattern.test(text))
    const hint = suspect ? ` Line ${lineCounter.linePos(text.search(suspect[0])).line} ${suspect[1]}` : ''
    const cause = error.code === 'MULTIPLE_DOCS' ? 'A policy is one document, so remove this ---' : error.message
    throw invalidPolicy([`${where(error.pos[0])}: ${cause}.${hint}`])
  }
  const problems: string[] = []
  const anchors = new Set<string | undefined>()
  yaml.visit(document, {
    Node(_, node) {
      if (!yaml.isAlias(node)) anchors.add(node.anchor)
      else if (!anchors.has(node.source))
        problems.push(`${where(node.range?.[0] ?? 0)}: A value that starts with * needs quotes, as in "*@example.com".`)
    },
  })
  if (problems.length > 0) throw invalidPolicy(problems)

  let input: unknown
  try {
    input = document.toJS({ maxAliasCount: MOST_ALIASES })
  } catch (error) {
    throw invalidPolicy([`${path}: ${messageOf(error)}`])
  }
  return { text: saved, input, source: { file, locate: (keys) => where(offsetOf(keys, document, yaml)) } }
}

export function findPolicy(folder: string = process.cwd()): string {
  const [first, second] = NAMES.filter((name) => builtin('node:fs').existsSync(`${folder}/${name}`))
  if (!first) throw new DoorwardError('no-policy', `There is no ${NAMES[0]} in ${folder}. Make one with: doorward init`)
  if (second) throw invalidPolicy([`Both ${first} and ${second} exist. Remove one, or name the one to use.`])
  return first
}

function readText(path: string): string {
  const fs = builtin('node:fs')
  try {
    const found = fs.statSync(path, { throwIfNoEntry: false })
    if (!found) throw new DoorwardError('no-policy', `There is no ${path}. Check the path, or run: doorward init`)
    if (!found.isFile() || found.size > LARGEST_FILE) throw invalidPolicy([`${path}: must be a file of at most 4 MB.`])
    return new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(path))
  } catch (error) {
    if (error instanceof DoorwardError) throw error
    throw invalidPolicy([`${path}: cannot be read as UTF-8 text. ${messageOf(error)}`])
  }
}

/** Where a setting starts in the text or, if it is not written there, where its nearest parent does. */
function offsetOf(keys: readonly Key[], document: Document, yaml: Yaml): number {
  let node: unknown = document.contents
  let offset = 0
  for (const key of keys) {
    if (yaml.isAlias(node)) node = node.resolve(document)
    const pair = yaml.isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined
    node = yaml.isSeq(node) ? node.items[Number(key)] : pair?.value
    const start = pair?.key ?? node
    if (yaml.isNode(start)) offset = start.range?.[0] ?? offset
  }
  return offset
}
