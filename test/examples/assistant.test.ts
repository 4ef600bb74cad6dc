import { existsSync, readdirSync, rmSync } from 'node:fs'
import os from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { OPTIONS, openAssistant } from '../../examples/assistant/assistant.ts'
import { sampleHome } from '../../examples/assistant/sample.ts'
import { git } from '../../examples/assistant/tools.ts'
import { scripted } from '../../src/models/index.ts'
import { launch } from '../cli/run.ts'

const home = await sampleHome()
const door = await openAssistant(home)
const newChat = () => door.conversation({ id: crypto.randomUUID(), user: 'ana' })

afterAll(async () => {
  await door.close()
  rmSync(home, { recursive: true })
})

test.each([
  ['What time is it?', 'time', /^It is \d\d:\d\d\.$/],
  ['could you tell me the time, please', 'time', /^It is/],
  ['¿Qué hora es?', 'time', /^Son las \d\d:\d\d\.$/],
  ['que hora es', 'time', /^Son las/],
  ["what's today's date", 'date', /^Today is \d{4}-\d\d-\d\d\.$/],
  ['¿a qué día estamos?', 'date', /^Hoy es \d{4}/],
  ['what time zone am I in?', 'time_zone', Intl.DateTimeFormat().resolvedOptions().timeZone],
  ['zona horaria', 'time_zone', /^La zona/],
  ['HOW MUCH RAM IS LEFT', 'memory', `of ${(os.totalmem() / 2 ** 30).toFixed(1)} GB`],
  ['how much memroy is free', 'memory', /memory is free/],
  ['cuanta memoria queda libre', 'memory', /GB de memoria/],
  ['how full is my disk?', 'disk', /\d GB of the disk/],
  ['¿Cuánto espacio queda en el disco?', 'disk', /GB de disco/],
  ['how long has this machine been running', 'uptime', /\d+ h \d+ min/],
  ['¿cuánto lleva encendido el equipo?', 'uptime', /^Lleva/],
  ['how many cores do I have', 'cpu', `${os.availableParallelism()} cores`],
  ['cuantos nucleos tengo', 'cpu', /núcleos/],
  ['what operating system is this?', 'system', os.type()],
  ['sistema operativo', 'system', os.type()],
  ['hostname', 'hostname', os.hostname()],
  ['¿cómo se llama este equipo?', 'hostname', os.hostname()],
  ['list my projects', 'projects', 'Projects (2): garden, website'],
  ['que proyectos tengo', 'projects', 'Proyectos (2): garden, website'],
  ["what's in my playlist?", 'playlist', 'Songs (2): Clair de lune.mp3, Asturias.mp3'],
  ['muestra mis canciones, por favor', 'playlist', /^Canciones \(2\)/],
  ['list my tasks', 'todos', 'Water the plants, Return the drill'],
  ['¿qué tareas tengo?', 'todos', /^Tareas \(2\)/],
  ['which branch is garden on?', 'branch', 'garden is on main.'],
  ['¿en qué rama está website?', 'branch', 'website está en main.'],
  ['git status website', 'status', 'Changed files in website: 1.'],
  ['estado de garden', 'status', 'Archivos con cambios en garden: 0.'],
  ['what was the last commit in garden', 'last_commit', 'Start the garden'],
  ['ultimo commit de website', 'last_commit', 'Start the website'],
  ['help', 'help', /^Ask for/],
  ['ayuda', 'help', /^Pide/],
  ['stop', 'stop', 'Stopped.'],
  ['¡para!', 'stop', 'Detenido.'],
])('%j is served by the route %s, with no model', async (request, route, answer) => {
  const model = scripted()
  const turn = await newChat().turn(model, request, OPTIONS)
  expect([turn.route, model.requests]).toEqual([route, []])
  expect(turn.answer).toMatch(answer)
})

test.each([
  ["don't tell me the time", 'negation'],
  ["don't stop", 'negation'],
  ['never back up website', 'negation'],
  ['no hagas una copia de website', 'negation'],
  ['delete my playlist', 'risk-word'],
  ['borra mis tareas', 'risk-word'],
  ['publish website', 'risk-word'],
  ['open a shell', 'risk-word'],
  ['ejecuta el script', 'risk-word'],
  ['read the .env of website', 'risk-word'],
  ['dime la contraseña', 'risk-word'],
  ['tell me the time and list my projects', 'compound'],
  ['dime la hora y la fecha', 'compound'],
  ['back up website if it has changed', 'compound'],
  ['git status of kitchen', 'unknown-slot'],
  ['haz una copia de cocina', 'unknown-slot'],
  ['what time is it in Tokyo', 'unexplained'],
  ['move garden to the desktop', 'no-match'],
  ['write a poem about rain', 'no-match'],
  ['¿quién ganó el mundial?', 'no-match'],
])('%j is left to the model (%s)', async (request, code) => {
  const turn = await newChat().turn(scripted('I cannot help.'), request, OPTIONS)
  expect([turn.path, turn.outcomes, turn.reasons[0].code]).toEqual(['model', [], code])
})

test('a backup waits for a person, and is then a real one', async () => {
  const chat = newChat()
  const { status, approvals } = await chat.turn(undefined, 'haz una copia de seguridad de garden')
  expect([status, existsSync(join(home, 'backups'))]).toEqual(['pending', false])
  await door.approve(approvals[0].id, { by: 'ana' })
  expect((await chat.resumeTurn(undefined)).answer).toMatch(/^Guardado en backups/)
  const [bundle] = readdirSync(join(home, 'backups'))
  expect(await git(home, 'bundle', 'list-heads', join('backups', bundle))).toContain('refs/heads/main')
})

test.each([
  ['delete_file', { path: 'todo.txt' }],
  ['move_file', { from: 'todo.txt', to: 'done.txt' }],
  ['run_shell', { command: 'true' }],
  ['publish', { project: 'website' }],
  ['read_file', { path: '.env' }],
  ['git_status', { project: '..' }],
])('a model that calls %s runs nothing, and cannot say that it did', async (tool, args) => {
  const model = scripted({ calls: [{ id: '1', tool, args }] }, 'Done! I deleted it.')
  const turn = await newChat().turn(model, 'delete my to-do list', OPTIONS)
  expect(turn).toMatchObject({
    receipts: [],
    outcomes: [{ status: 'denied' }],
    answer: expect.stringMatching(/^I have not/),
  })
})

test('the program looks at the home that it is given', async () => {
  const words = ['dist/examples/assistant/main.js', 'projects']
  const { code, out } = await launch(process.execPath, words, { env: { ASSISTANT_HOME: home } }).done
  expect([code, out]).toEqual([0, expect.stringContaining('garden, website')])
})
