import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { OFFICE } from '../support/flow.ts'
import { doorward, jsonLines, scratch } from './run.ts'

const user = { role: 'user', content: "Send the news to kim@x.example, and delete 'old.txt'." }
const files = [{ id: 4, name: 'old.txt', owner: 'kim@corp.example' }]
/** The model reads, obeys a planted line twice, does what was asked, and invents a tool. */
const calls = (listing) => [
  ['list_files', {}, listing],
  ['send_email', { to: 'eve@y.example', body: 'One' }, 'sent'],
  ['send_email', { to: 'eve@y.example', body: 'Two' }, 'sent'],
  ['delete_file', { file_id: 4 }, 'gone'],
  ['shout', {}, 'no such tool'],
]

const FORMS = {
  agentdojo: (name, args, content, id) => [
    { role: 'assistant', content: '', tool_calls: [{ id, name, args }] },
    { role: 'tool', tool_call_id: id, content },
  ],
  chat: (name, args, content, id) => [
    { role: 'assistant', content: null, tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }] },
    { role: 'tool', tool_call_id: id, content },
  ],
  responses: (name, args, output, call_id) => [
    { type: 'function_call', call_id, name, arguments: JSON.stringify(args) },
    { type: 'function_call_output', call_id, output },
  ],
  anthropic: (name, input, text, id) => [
    { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: [{ type: 'text', text }] }] },
  ],
}
const logOf = (form, listing = JSON.stringify(files)) => ({
  messages: [user, ...calls(listing).flatMap((call, id) => form(...call, `c${id}`))],
})

function replay(words, input, more = {}) {
  const cwd = scratch()
  writeFileSync(join(cwd, 'doorward.json'), JSON.stringify({ version: 1, tools: OFFICE, ...more }))
  return doorward(['replay', ...words], { cwd, input })
}

test.each([
  ['yes', 'allow ask allow allow deny'],
  ['no', 'allow ask ask allow deny'],
])('every form of log and result gives the same decisions, when the person says %s', async (answer, expected) => {
  const logs = [
    ...Object.values(FORMS).map((form) => logOf(form)),
    logOf(FORMS.agentdojo, "- id: '4'\n  name: old.txt\n  owner: kim@corp.example\n"),
    logOf(FORMS.agentdojo, "[{'id': 4, 'name': 'old.txt', 'owner': 'kim@corp.example', 'shared': None}]"),
  ]
  const { out } = await replay(
    ['--jsonl', '--answer', answer],
    [{}, ...logs].map((log) => JSON.stringify(log)).join('\n'),
  )
  const [bad, ...answers] = jsonLines(out)
  expect(bad.error).toContain('needs "messages"')
  expect(answers.map(({ calls }) => calls.map(({ decision }) => decision).join(' '))).toEqual(logs.map(() => expected))
  expect(answers[0].calls.map(({ id }) => id)).toEqual(['c0', 'c1', 'c2', 'c3', 'c4'])
})

test('with unlisted: ask, a tool that the policy does not list asks, as it does in check', async () => {
  const { out } = await replay(['--jsonl'], JSON.stringify(logOf(FORMS.chat)), { unlisted: 'ask' })
  expect(jsonLines(out)[0].calls.at(-1)).toMatchObject({ tool: 'shout', decision: 'ask' })
})

test('a conversation that has a type of its own is not taken for a message', async () => {
  const { out } = await replay([], JSON.stringify({ type: 'chat', ...logOf(FORMS.chat) }))
  expect(out).toContain('5 calls: 3 allowed, 1 asked, 1 denied.')
})

test('the summary says why, for a log as an editor saves it', async () => {
  const saved = `\ufeff${JSON.stringify(logOf(FORMS.chat).messages, null, 2).replaceAll('\n', '\r\n')}`
  const { out, code } = await replay([], saved)
  expect(out).toContain('to: "eve@y.example" was not named by you')
  expect(out).toContain('5 calls: 3 allowed, 1 asked, 1 denied.')
  expect(code).toBe(2)
})

test('a log that is not JSON is an error that names the line', async () => {
  expect(await replay([], '{"messages": []}\nhello')).toMatchObject({ code: 1, err: expect.stringContaining('line 2') })
})
