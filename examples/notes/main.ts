// Plays plain requests and a model's raw replies through a door whose tools work on real files.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import type { Approval, Approver, Conversation, Door, Model } from 'doorward'
import { readCalls } from 'doorward/reply'
import { describeApproval, terminalApprover, visible } from 'doorward/terminal'
import { modelFrom } from '../model.ts'
import { openDoor, storeIn } from './door.ts'
import { prepareFolder } from './folder.ts'
import { fromFile, fromKeyboard, fromPipe, type Input, SAMPLES } from './replies.ts'
import { heading, row, say, shellWord, showOutcome, showRecord, showRefusal, showTurn } from './show.ts'

const HELP = `Usage: doorward demo [options] [file...]

Plays requests and a model's replies through a door that guards a scratch folder of notes, then verifies the log.
Each file is one reply. Standard input (-) is one reply or, if it holds no call, a request on each line.
With nothing of yours, it plays samples. Requests that no route serves go to MODEL, at MODEL_URL, if you set them.

Options:
  --ask <text>       make this request, after any replies; repeat for more
  --reply <text>     play this reply; repeat for more
  --answer <answer>  yes, no or later to every approval (default: ask on the terminal; with none, later)
  --dir <path>       work in this folder and keep it: a new one, or one from an earlier run
  --keep             keep the scratch folder
  --resume <id>      go on with a call that waited in --dir
  -h, --help         show this help

Examples:
  doorward demo
  doorward demo --answer yes --dir my-notes
  doorward demo --ask 'what notes do I have?'
  doorward demo --reply '[read_note(path="ideas.md")]'
  cat reply.txt | doorward demo -`

const OPTIONS = {
  ask: { type: 'string', multiple: true },
  reply: { type: 'string', multiple: true },
  answer: { type: 'string' },
  dir: { type: 'string' },
  keep: { type: 'boolean' },
  resume: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values']

function approverFor(answer: string | undefined): Approver {
  if (answer === undefined) return terminalApprover()
  if (!['yes', 'no', 'later'].includes(answer)) throw new Error('--answer takes yes, no or later.')
  return (approval) => {
    if (answer === 'later') return undefined
    row('asks', describeApproval(approval).join('\n'), 'yellow')
    row('answer', `${answer} (from --answer)`)
    return { approve: answer === 'yes', by: '--answer' }
  }
}

async function playReply(chat: Conversation, text: string): Promise<void> {
  await chat.startTurn()
  const { outcomes, refused } = await chat.runReply(text)
  if (refused) showRefusal(refused)
  else if (outcomes.length === 0) row('text', 'There is no call in it, so nothing ran.')
  for (const outcome of outcomes) showOutcome(outcome)
}

type Play = (input: Omit<Input, 'title'>, echo: boolean) => Promise<void>

function player(door: Door, chat: Conversation, model: Model | undefined): Play {
  const tools = door.tools.map(({ name }) => name)
  // A broken call is still a model's reply, and must be refused as one.
  const isPlain = (text: string): boolean => {
    const read = readCalls(text, tools)
    return 'calls' in read && read.calls.length === 0
  }
  return async ({ text, from }, echo) => {
    if (from !== 'person' && !(from === 'either' && isPlain(text))) {
      if (echo) row('model', text, 'cyan')
      return playReply(chat, text)
    }
    for (const request of text.split('\n').filter((line) => line.trim())) {
      if (echo) row('you', request, 'cyan')
      const turn = await chat.turn(model, request)
      showTurn(turn)
      if (turn.status === 'unmatched')
        row('try', '"list my notes", "read ideas", or a reply: [delete_note(path="ideas.md")]')
    }
  }
}

async function playTyped(play: Play): Promise<void> {
  heading('Your turn')
  say('Make a request, such as: what notes do I have?')
  say('Or be the model, and type or paste a reply: [read_note(path="shopping.md")]')
  say('An empty line goes on to the log.')
  for (let text = await fromKeyboard(); text; text = await fromKeyboard()) await play({ text, from: 'either' }, false)
}

async function showLog({ audit }: Door): Promise<boolean> {
  heading('The log')
  for await (const record of audit.records()) showRecord(record)
  const found = await audit.verify()
  say()
  if (found.ok) row('verified', `Each record is chained to the one before (${found.records} in all).`, 'green')
  else row('damaged', found.message, 'red')
  return found.ok
}

function showNextSteps(folder: string, waiting: readonly Approval[]): void {
  const store = `--store ${shellWord(storeIn(folder))}`
  for (const approval of waiting) {
    heading('A call waits for you')
    for (const line of describeApproval(approval)) say(`  ${line}`)
    say()
    say('  Approve it (or reject it) from any process, then let the example go on:')
    say(`    npx doorward approve ${approval.id.slice(0, 8)} ${store}`)
    say(`    npx doorward demo --dir ${shellWord(folder)} --resume ${approval.id}`)
  }
  heading(`The folder is kept: ${folder}`)
  say(`    npx doorward audit ${store}`)
}

/** What the person gave to be played. */
async function ownInputs(flags: Flags, files: readonly string[]): Promise<Input[]> {
  const inputs: Input[] = (flags.reply ?? []).map((text) => ({ title: 'Your reply', text }))
  for (const file of files) inputs.push(await fromFile(file))
  for (const text of flags.ask ?? []) inputs.push({ title: 'Your request', text, from: 'person' })
  return inputs.length === 0 && flags.resume === undefined ? fromPipe() : inputs
}

async function playAll(door: Door, model: Model | undefined, own: readonly Input[], flags: Flags): Promise<void> {
  const chat = door.conversation({ id: 'demo', user: 'you' })
  const play = player(door, chat, model)
  if (flags.resume !== undefined) {
    heading('The call that waited')
    showOutcome(await chat.resume(flags.resume))
  }
  const touring = own.length === 0 && flags.resume === undefined
  for (const [place, input] of (touring ? SAMPLES : own).entries()) {
    heading(`${place + 1}. ${input.title}`)
    await play(input, true)
  }
  if (touring && flags.answer === undefined && process.stdin.isTTY && process.stdout.isTTY) await playTyped(play)
}

async function main(): Promise<void> {
  const { values: flags, positionals: files } = parseArgs({ options: OPTIONS, allowPositionals: true })
  if (flags.help) return console.log(HELP)
  if (flags.resume !== undefined && flags.dir === undefined)
    throw new Error('--resume needs the --dir of the earlier run.')
  const approver = approverFor(flags.answer)
  const model = await modelFrom(process.env)
  const own = await ownInputs(flags, files)
  const folder = await prepareFolder(flags.dir)
  const door = await openDoor(folder, approver)
  let keep = flags.keep || flags.dir !== undefined
  try {
    heading('Doorward: the model proposes, code decides')
    row('folder', folder)
    row('tools', door.tools.map(({ name }) => `${name} (${door.policy.tool(name)?.risk})`).join(', '))
    await playAll(door, model, own, flags)
    if (!(await showLog(door))) process.exitCode = 1
    row('notes', (await readdir(join(folder, 'notes'))).join(', ') || 'none')
    const waiting = await door.approvals()
    keep ||= waiting.length > 0
    if (keep) showNextSteps(folder, waiting)
    else row('folder', 'Removed. To look around in it, add --keep.')
  } finally {
    await door.close()
    if (!keep) await rm(folder, { recursive: true })
  }
}

// A reader such as `head` may leave early. The run still ends properly and tidies up.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = 1
})

await main().catch((error: NodeJS.ErrnoException) => {
  const usage =
    error.code?.startsWith('ERR_PARSE_ARGS') && `${error.message.split('. ')[0]}. Add --help to see the usage.`
  console.error(`doorward: ${(usage || error.message).split('\n').map(visible).join('\n')}`)
  process.exitCode = 1
})
