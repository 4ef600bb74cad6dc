// Turns a policy's text into data, and finds the line of a setting. JSON is YAML too, so it takes the same way.
import type { Document, Node, YAMLError, YAMLMap } from 'yaml'
import { MAX_DEPTH } from '../base/json.ts'
import { invalidPolicy, QUOTE_IN_BRACES, type SettingKey } from './setting-path.ts'

type Yaml = typeof import('yaml')
type Fail = (node: Node, problem: string) => never

/** Keys and values, with each alias counted as all that it stands for. */
const MOST_NODES = 1_000_000
const TOO_DEEP = `It is nested more than ${MAX_DEPTH} levels deep`

/** What pasting leaves in a file, and the parser's messages do not name. */
const LEFTOVERS = [
  [/^```/m, 'is a Markdown fence: remove it.'],
  [/^[ \t]*\/[/*]/m, 'is a comment that JSON and YAML do not have: remove it.'],
  [/\u00a0/, 'has a no-break space: use a plain one.'],
  [/^ *\t+ *[\w-]/m, 'is indented with a tab: use spaces.'],
] as const

const CAUSES: Partial<Record<YAMLError['code'], string>> = {
  MULTIPLE_DOCS: 'A policy is one document, so remove this ---',
  BAD_SCALAR_START: 'A value that starts with a sign such as @ needs quotes',
  RESOURCE_EXHAUSTION: TOO_DEEP,
}

/** `name` is the file's name in messages. `locate` gives `name:line` for a setting. */
export async function parseYaml(
  saved: string,
  name: string,
): Promise<{ input: unknown; locate: (keys: readonly SettingKey[]) => string }> {
  const yaml = await import('yaml')
  const text = saved.replace(/\r\n?/g, '\n')
  const lineCounter = new yaml.LineCounter()
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line
  // The library's own searches for repeated keys and for anchors take quadratic time, so `expand` does both.
  const options = { lineCounter, merge: true, prettyErrors: false, stringKeys: true, uniqueKeys: false }
  const document = yaml.parseDocument(text, options)

  // Only the first is shown, since those after a syntax error mostly follow from it.
  const [error] = [...document.errors, ...document.warnings].sort((a, b) => a.pos[0] - b.pos[0])
  if (error) {
    const leftover = LEFTOVERS.find(([pattern]) => pattern.test(text))
    const needsQuotes = /^Unexpected flow-(?:seq|map)-start/.test(error.message)
    const hint = leftover
      ? ` Line ${lineAt(text.search(leftover[0]))} ${leftover[1]}`
      : needsQuotes
        ? ` ${QUOTE_IN_BRACES}`
        : ''
    throw invalidPolicy([`${name}:${lineAt(error.pos[0])}: ${CAUSES[error.code] ?? error.message}.${hint}`])
  }
  expand(yaml, document, (node, problem) => {
    throw invalidPolicy([`${name}:${lineAt(node.range?.[0] ?? 0)}: ${problem}`])
  })
  return { input: document.toJS(), locate: (keys) => `${name}:${lineAt(offsetOf(yaml, document, keys))}` }
}

/** Replaces each alias with what it stands for, within the limits of size and depth, and checks each mapping. */
function expand(yaml: Yaml, document: Document, fail: Fail): void {
  const anchors = new Map<string, Node>()
  const anchored = new Set<Node>()
  const maps = new Set<YAMLMap>()
  let room = MOST_NODES
  yaml.visit(document, {
    Node(_, node, path) {
      if (--room < 0) fail(node, `With its aliases spelled out, it has more than ${MOST_NODES} keys and values.`)
      // A level of a mapping is two steps of the path: the mapping and one of its pairs.
      if (path.length > 2 * MAX_DEPTH + 1) fail(node, `${TOO_DEEP}.`)
      if (yaml.isAlias(node))
        return anchors.get(node.source) ?? fail(node, 'A value that starts with * needs quotes, as in "*@example.com".')
      // A node is visited again for each alias of it. By then, its anchor may have been given to another.
      if (node.anchor && !anchored.has(node)) {
        anchors.set(node.anchor, node)
        anchored.add(node)
      }
      if (yaml.isMap(node)) maps.add(node)
      return undefined
    },
  })
  for (const map of maps) checkKeys(yaml, map, fail)
}

function checkKeys(yaml: Yaml, map: YAMLMap, fail: Fail): void {
  const keys = new Set<string>()
  for (const { key, value } of map.items) {
    if (!yaml.isScalar(key)) fail(map, 'A key must be plain text.')
    const name = String(key.source)
    if (keys.has(name)) fail(key, `The key "${name}" is written twice. Keep one.`)
    keys.add(name)
    if (name === '<<' && !(yaml.isSeq(value) ? value.items : [value]).every(yaml.isMap))
      fail(key, '<< takes a mapping, such as *name, or a list of them.')
  }
}

/** Where a setting starts in the text or, if it is not written there, where its nearest parent does. */
function offsetOf(yaml: Yaml, document: Document, keys: readonly SettingKey[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const key of keys) {
    const pair = yaml.isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined
    node = yaml.isSeq(node) ? node.items[Number(key)] : pair?.value
    const start = pair?.key ?? node
    if (yaml.isNode(start)) offset = start.range?.[0] ?? offset
  }
  return offset
}
