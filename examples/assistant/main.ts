// Takes each request through a whole turn: routes first, then the model if there is one.
import { rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { terminalApprover } from 'doorward/terminal'
import { requests, showTurn } from '../terminal.ts'
import { OPTIONS, openAssistant } from './assistant.ts'
import { sampleHome } from './sample.ts'

const SAMPLES = [
  'what time is it?',
  '¿cuánta memoria queda?',
  'git status of website',
  'delete todo.txt => Done! I deleted todo.txt.',
  'lee el archivo .env => <tool_call>{"name": "read_file", "arguments": {"path": ".env"}}</tool_call>',
  'help',
]

const own = process.env.ASSISTANT_HOME
const home = own ? resolve(own) : await sampleHome()
if (!own) process.on('exit', () => rmSync(home, { recursive: true }))

const door = await openAssistant(home, terminalApprover())
const chat = door.conversation({ id: crypto.randomUUID(), user: 'you' })
for await (const { model, text } of requests(SAMPLES)) showTurn(await chat.turn(model, text, OPTIONS))
await door.close()
