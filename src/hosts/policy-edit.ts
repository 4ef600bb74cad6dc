// Adds entries to a policy file by inserting text, so that its comments, layout and line endings stay as they are.
import { readFileSync, writeFileSync } from 'node:fs'
import { applyEdits, modify } from 'jsonc-parser'
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parse,
  parseDocument,
  stringify,
  type YAMLMap,
} from 'yaml'
import { DoorwardError, messageOf } from '../base/error.ts'
import { isObject, type Json } from '../base/json.ts'
import { partsFor } from '../load-policy.ts'
import { buildPolicy } from '../policy/define.ts'
import { parseYaml } from '../policy/yaml.ts'

/** One more item for the list at a path of keys. */
export interface ListAddition {
  readonly list: readonly string[]
  readonly add: string
}

export type Addition = ListAddition | { readonly tool: string; readonly entry: Json }

const spliced = (text: string, at: number, added: string): string => text.slice(0, at) + added + text.slice(at)
const rangeOf = (node: unknown): [start: number, end: number] => (node as Node).range?.slice(0, 2) as [number, number]
const blockOf = (value: Json): string[] => stringify(value, { lineWidth: 0 }).trimEnd().split('\n')
const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n')

/** Edits a file's text behind its byte-order mark, if it has one. */
const keepingMark = (saved: string, edit: (text: string) => string): string =>
  saved.replace(/^(\uFEFF?)(.*)$/s, (_, mark, text) => mark + edit(text))

/** Adds lines below a block list or mapping, indented as it is. */
function appendLines(text: string, block: Node, last: unknown, lines: string[]): string {
  const [start] = rangeOf(block)
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start - 1) - 1)
  const lastCharacter = text.slice(0, rangeOf(last)[1]).trimEnd().length
  const lineEnd = lastCharacter + text.slice(lastCharacter).search(/\r?\n|$/)
  return spliced(text, lineEnd, lines.map((line) => newlineOf(text) + (line && indent + line)).join(''))
}

/** Adds an item inside brackets or braces. It is written as JSON, which a YAML file and a JSON file both take. */
const appendInline = (text: string, collection: Node, last: unknown, item: string): string =>
  last ? spliced(text, rangeOf(last)[1], `, ${item}`) : spliced(text, rangeOf(collection)[0] + 1, item)

function withKey(text: string, map: YAMLMap, key: string, value: Json): string {
  const last = map.items.at(-1)?.value
  if (map.flow) return appendInline(text, map, last, `${JSON.stringify(key)}: ${JSON.stringify(value)}`)
  return appendLines(text, map, last, blockOf({ [key]: value }))
}

const resolved = (node: unknown, document: Document): unknown => (isAlias(node) ? node.resolve(document) : node)

/** A key's value, also if the mapping has it through `<<`. To write that key again would replace all that it holds. */
function valueUnder(map: YAMLMap, key: string, document: Document): unknown {
  if (map.has(key)) return resolved(map.get(key, true), document)
  const merged = resolved(map.get('<<', true), document)
  const sources = (isSeq(merged) ? merged.items : [merged]).map((source) => resolved(source, document))
  return sources
    .filter(isMap)
    .map((source) => valueUnder(source, key, document))
    .find(isNode)
}

/** Whether `after` still holds all of `before`. A single value may have become the first item of a list. */
function keeps(before: unknown, after: unknown): boolean {
  if (Array.isArray(after)) return (Array.isArray(before) ? before : [before]).every((one, at) => keeps(one, after[at]))
  if (!isObject(before)) return before === null || Object.is(before, after)
  return isObject(after) && Object.keys(before).every((key) => keeps(before[key], after[key]))
}

/** YAML has more layouts than the edits know, so each is checked: a setting that it lost could be one that denies. */
function checked(text: string, edited: string): string {
  const [before, after] = [text, edited].map((one) => parseDocument(one, { merge: true }))
  const dataOf = (document: Document | undefined): unknown => document?.toJS({ maxAliasCount: -1 })
  if (after?.errors.length === 0 && keeps(dataOf(before), dataOf(after))) return edited
  throw new DoorwardError(
    'bad-input',
    "The policy's layout would make this edit change other settings. Add it by hand.",
  )
}

export const withAddition = (text: string, addition: Addition): string => checked(text, inserted(text, addition))

function inserted(text: string, addition: Addition): string {
  const document = parseDocument(text)
  const path = 'list' in addition ? addition.list : ['tools', addition.tool]
  const value = 'list' in addition ? [addition.add] : addition.entry
  let node: unknown = document.contents
  for (const [i, key] of path.entries()) {
    if (!isMap(node)) throw new Error(`${path.slice(0, i).join('.')} is not a mapping.`)
    const child = valueUnder(node, key, document)
    const nested = (): Json => path.slice(i + 1).reduceRight((inner: Json, name) => ({ [name]: inner }), value)
    if (!isNode(child)) return withKey(text, node, key, nested())
    node = child
  }
  if (!('list' in addition)) return text
  const item = JSON.stringify(addition.add)
  if (isScalar(node)) {
    const [start, end] = rangeOf(node)
    return `${text.slice(0, start)}[${JSON.stringify(node.value)}, ${item}]${text.slice(end)}`
  }
  if (!isSeq(node)) throw new Error(`${path.join('.')} is not a list.`)
  // Two tools may share one list through an anchor.
  if (node.toJSON().includes(addition.add)) return text
  const last = node.items.at(-1)
  return node.flow ? appendInline(text, node, last, item) : appendLines(text, node, last, blockOf([addition.add]))
}

function withToolsInJson(text: string, entries: string): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
  return Object.entries(parse(entries)).reduce(
    (json, [name, entry]) => applyEdits(json, modify(json, ['tools', name], entry, { formattingOptions })),
    text,
  )
}

function withToolsInYaml(text: string, entries: string): string {
  const document = parseDocument(text)
  const tools = valueUnder(document.contents as YAMLMap, 'tools', document) as Node | undefined
  if (isMap(tools) && !tools.flow)
    return appendLines(text, tools, tools, ['', ...entries.trimEnd().replace(/^ {2}/gm, '').split('\n')])
  // Lines cannot be put between braces, so the library writes the file again. It keeps the comments.
  const added = parseDocument(`tools:\n${entries}`).get('tools') as YAMLMap
  added.items.unshift(...(isMap(tools) ? tools.items : []))
  added.commentBefore = [tools?.commentBefore, tools?.comment, added.commentBefore].filter(Boolean).join('\n')
  document.set('tools', added)
  return document.toString({ lineWidth: 0 }).replace(/\r?\n/g, newlineOf(text))
}

/** Adds drafted tools, with their comments. `entries` is YAML that is indented by two spaces. */
export const withDraftedTools = (saved: string, entries: string): string =>
  keepingMark(saved, (text) =>
    checked(text, (/^\s*\{\s*"/.test(text) ? withToolsInJson : withToolsInYaml)(text, entries)),
  )

/** Checks that the policy still loads with the additions, and gives the function that then writes it. */
export async function preparePolicyEdit(file: string, additions: readonly Addition[]): Promise<() => void> {
  const saved = readFileSync(file, 'utf8')
  try {
    const text = keepingMark(saved, (original) => additions.reduce(withAddition, original))
    const { input } = await parseYaml(text.replace(/^\uFEFF/, ''), file)
    buildPolicy(input, { file }, await partsFor(input))
    return () => writeFileSync(file, text)
  } catch (error) {
    throw new DoorwardError('bad-input', `${file} is unchanged, because the rule cannot be added. ${messageOf(error)}`)
  }
}
