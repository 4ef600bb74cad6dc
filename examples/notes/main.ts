// Plays a model's raw replies through a door whose tools work on real files.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import type { Approval, Approver, Conversation, Door } from 'doorward'
import { describeApproval, terminalApprover, visible } from 'doorward/terminal'
import { openDoor, storeIn } from './door.ts'
import { prepareFolder } from './folder.ts'
import { fromFile, fromKeyboard, fromPipe, type Reply, SAMPLES } from './replies.ts'
import { heading, row, say, shellWord, showOutcome, showRecord, showRefusal } from './show.ts'

const HELP = `Usage: doorward demo [options] [file...]

Plays a model's replies through a door that guards a scratch folder of notes, then shows and verifies the log.
Each file is one reply, and - is standard input. With no reply of yours, it plays samples.

Options:
  --reply <text>     play this reply; repeat for more
  --answer <answer>  yes, no or later to every approval (default: ask on the terminal; with none, later)
  --dir <path>       work in this folder and keep it: a new one, or one from an earlier run
  --keep             keep the scratch folder
  --resume <id>      go on with a call that waited in --dir
  -h, --help         show this help

Examples:
  doorward demo
  doorward demo --answer yes --dir my-notes
  doorward demo --reply '[read_note(path="ideas.md")]'
  cat reply.txt | doorward demo -`

const OPTIONS = {
  reply: { type: 'string', multiple: true },
  answer: { type: 'string' },
  dir: { type: 'string' },
  keep: { type: 'boolean' },
  resume: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const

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

async function play(chat: Conversation, text: string): Promise<void> {
  await chat.startTurn()
  const { outcomes, refused } = await chat.runReply(text)
  if (refused) showRefusal(refused)
  else if (outcomes.length === 0) row('text', 'There is no call in it, so nothing ran.')
  for (const outcome of outcomes) showOutcome(outcome)
}

async function playTyped(chat: Conversation): Promise<void> {
  heading('Your turn: be the model')
  say('Type or paste a reply, such as: [read_note(path="shopping.md")]')
  say('An empty line goes on to the log.')
  for (let text = await fromKeyboard(); text; text = await fromKeyboard()) await play(chat, text)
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

async function main(): Promise<void> {
  const { values: flags, positionals: files } = parseArgs({ options: OPTIONS, allowPositionals: true })
  if (flags.help) return console.log(HELP)
  if (flags.resume !== undefined && flags.dir === undefined)
    throw new Error('--resume needs the --dir of the earlier run.')
  const approver = approverFor(flags.answer)
  const own: Reply[] = (flags.reply ?? []).map((text) => ({ title: 'Your reply', text }))
  for (const file of files) own.push(await fromFile(file))
  if (own.length === 0 && flags.resume === undefined) own.push(...(await fromPipe()))
  const touring = own.length === 0 && flags.resume === undefined

  const folder = await prepareFolder(flags.dir)
  const door = await openDoor(folder, approver)
  let keep = flags.keep || flags.dir !== undefined
  try {
    const chat = door.conversation({ id: 'demo', user: 'you' })
    heading('Doorward: the model proposes, code decides')
    row('folder', folder)
    row('tools', door.tools.map(({ name }) => `${name} (${door.policy.tool(name)?.risk})`).join(', '))

    if (flags.resume !== undefined) {
      heading('The call that waited')
      showOutcome(await chat.resume(flags.resume))
    }
    for (const [place, { title, text }] of (touring ? SAMPLES : own).entries()) {
      heading(`${place + 1}. ${title}`)
      row('model', text, 'cyan')
      await play(chat, text)
    }
    if (touring && flags.answer === undefined && process.stdin.isTTY && process.stdout.isTTY) await playTyped(chat)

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
