import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { createDoor, memory } from '../../src/index.ts'
import { scripted } from '../../src/models/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { openPostgres, SERVER } from '../postgres/support.ts'
import { TOOLS } from './policy.ts'

export const BOSS = { by: 'boss' }

/** The path of a store that does not exist yet, in a folder that goes when the test ends. */
export function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return join(folder, 'door.db')
}

/** Every store. One that is added here must pass every suite that uses this list. */
export const STORES = [
  { name: 'memory', open: (options?) => memory(options) },
  { name: 'sqlite', open: (options?) => sqlite(scratchFile(), options) },
  // On this process's clock, which `skip` can move.
  ...(SERVER
    ? [{ name: 'postgres', open: (options?) => ({ ...openPostgres(undefined, options), now: () => Date.now() }) }]
    : []),
]

export const read = (text = 'a', id?) => ({ id, tool: 'read', args: { text } })
export const pay = (amount = 10, id?) => ({ id, tool: 'pay', args: { amount } })

/** A door whose tools note their runs in `runs`. `policy` adds to the usual one, and `code` to each tool. */
export function setUp({ store = memory(), policy = {}, code = {}, ...options } = {}) {
  const whole = { version: 1, ...policy, tools: { ...TOOLS, ...policy.tools } }
  const runs = []
  const tools = Object.keys(whole.tools).map((tool) => {
    const run = (args, context) => {
      runs.push({ tool, args: structuredClone(args) })
      return code[tool]?.run ? code[tool].run(args, context) : `done ${runs.length}`
    }
    return [tool, { ...code[tool], run }]
  })
  const door = createDoor({ policy: whole, tools: Object.fromEntries(tools), store, ...options })
  onTestFinished(() => door.close())
  const chat = door.conversation({ id: 'chat', user: 'ana' })
  /** Makes a call that needs a person, approves it, and gives the approval's id. */
  const approved = async (call = pay(), answer = {}) => {
    const { approval } = await chat.run(call)
    await door.approve(approval.id, { ...BOSS, ...answer })
    return approval.id
  }
  return { door, chat, runs, store, approved, log: (query?) => all(door.audit.records(query)) }
}

export async function all(items) {
  const found = []
  for await (const item of items) found.push(item)
  return found
}

/** An outcome, a decision or a record in brief, such as `denied expired`. */
export const brief = ({ status, decision, event, reasons = [] }) =>
  [status ?? decision ?? event, ...reasons.map((reason) => reason.code)].join(' ')

/** Moves the date on, until the test ends. Timers are left alone. */
export function skip(seconds) {
  vi.setSystemTime(Date.now() + seconds * 1000)
  onTestFinished(() => void vi.useRealTimers())
}

export const never = () => new Promise(() => {})

export const MAIL = { risk: 'sensitive', args: { to: { recipient: '*@example.com' }, body: { optional: true } } }

/** The first placeholder of a type in what a model was sent. */
export const placeholderIn = (sent, type = 'EMAIL') =>
  JSON.stringify(sent.messages ?? sent).match(new RegExp(`\\[${type}_\\w+\\]`))?.[0]

/** Says `text` in the conversation, and gives the placeholder that the model saw in it. */
export async function handleOf(chat, text, type = 'EMAIL') {
  const model = scripted('Noted.')
  await chat.ask(model, text)
  return placeholderIn(model.requests[0], type)
}

/** Asks for a stream, and gives the reply with the `pieces` that it came in. */
export async function streamed(chat, model, input = 'Hello', options = {}) {
  const pieces = []
  const reply = await chat.ask(model, input, { ...options, onText: (piece) => pieces.push(piece) })
  return { ...reply, pieces }
}

export const canaryIn = ({ messages }) => messages[0].content.match(/xq\w{20}qx/)[0]
