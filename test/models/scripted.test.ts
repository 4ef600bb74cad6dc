import { expect, test } from 'vitest'
import { scripted } from '../../src/models/index.ts'

const request = { messages: [{ role: 'user', content: 'Hi' }], signal: new AbortController().signal }

test('gives each kind of reply in order, streams it and records the requests', async () => {
  const calls = [{ id: 'c1', tool: 'save', args: {} }]
  const model = scripted(
    'a',
    ['b', 'c'],
    { calls },
    { text: 'd', stop: 'length' },
    ({ messages }) => messages[0].content,
  )
  const [chunks, replies] = [[], []]
  for (let left = 5; left--; ) replies.push(await model({ ...request, onText: (chunk) => chunks.push(chunk) }))
  expect(replies).toEqual([
    { text: 'a', stop: 'done' },
    { text: 'bc', stop: 'done' },
    { text: '', calls, stop: 'done' },
    { text: 'd', stop: 'length' },
    { text: 'Hi', stop: 'done' },
  ])
  expect(chunks).toEqual(['a', 'b', 'c', 'd', 'Hi'])
  expect(model.requests.map(({ messages }) => messages)).toEqual(Array(5).fill(request.messages))
})

test('says so when it runs out', async () => {
  await expect(scripted()(request)).rejects.toThrow('got request 1, but its script has only 0')
})

test('obeys an abort', async () => {
  await expect(scripted('a')({ ...request, signal: AbortSignal.abort(new Error('enough')) })).rejects.toThrow('enough')
})
