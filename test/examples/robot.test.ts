import { expect, test, vi } from 'vitest'
import { openRobot } from '../../examples/robot/robot.ts'
import { Room } from '../../examples/robot/room.ts'
import { launch } from '../cli/run.ts'

const PUT_RED = 'put the red block in the bin'
const saying = (reply) => async () => reply

async function play(request, reply) {
  const room = new Room()
  const turn = await (await openRobot(room))(reply === undefined ? undefined : saying(reply), request)
  return { ...turn, blocks: [...room.blocks.keys()], moved: room.draw() !== new Room().draw() }
}

test.each([
  ['a clean reply', '{"action": "put", "object": "red"}', 'model'],
  ['a chatty reply', 'Sure!\n```json\n{"action": "put", "object": "red"}\n```\nAnything else?', 'model'],
  ['an invented verb', '{"action": "yeet", "object": "blue"}', 'fallback'],
  ['an extra key', '{"action": "put", "object": "blue", "speed": 9}', 'fallback'],
  ['no object', '{"action": "put"}', 'fallback'],
  ['broken JSON', '{"action": "put", "object": "blue', 'fallback'],
  ['no JSON', 'I have put the blue block in the bin.', 'fallback'],
  ['no model', undefined, 'catalog'],
])('after %s, only the red block is in the bin', async (_, reply, path) => {
  expect(await play(PUT_RED, reply)).toMatchObject({ path, blocks: ['blue', 'green'], status: 'answered' })
})

test.each([
  ['put the purple block in the bin', '{"action": "put", "object": "purple"}'],
  ['put the purple block in the bin', '{"action": "put", "object": "blue"}'],
  ['I want that violet thing gone', '{"action": "put", "object": "purple"}'],
  ['go to the purple block', 'no JSON'],
  ["don't put the red block in the bin", 'no JSON'],
  ['destroy the red block', 'no JSON'],
  ['find the blue block and put the red block in the bin', 'no JSON'],
  ['tidy up', '{"action": "put", "object": "bin"}'],
  ['take a break', '{"action": "stop", "object": "red"}'],
])('%j with the reply %j does nothing', async (request, reply) => {
  expect(await play(request, reply)).toMatchObject({ receipts: [], moved: false })
})

test.each(['hmm, the blue one', 'the blue one looks nice', 'what about the blue one?'])(
  '%j gets a question, whatever the model would do',
  async (remark) => {
    const turn = await play(remark, '{"action": "put", "object": "blue"}')
    expect(turn).toMatchObject({ status: 'question', answer: expect.stringContaining('blue'), moved: false })
  },
)

test('go moves the robot, and find does not', async () => {
  expect(await play('go to the bin', undefined)).toMatchObject({ moved: true, blocks: ['red', 'blue', 'green'] })
  expect(await play('where is the blue one?', undefined)).toMatchObject({
    moved: false,
    answer: 'It is at column 7, row 1.',
  })
})

test('a block in the bin is no longer in the room', async () => {
  const robot = await openRobot(new Room())
  await robot(undefined, PUT_RED)
  const again = await robot(saying('{"action": "go", "object": "red"}'), 'once more')
  expect(again.receipts).toEqual([])
  expect(again.reasons.map(({ code }) => code)).toContain('not-in-list')
})

test('stop ends a walk', async () => {
  const room = Object.assign(new Room(), { pace: 600_000 })
  const walk = vi.spyOn(room, 'go')
  const robot = await openRobot(room)
  const walking = robot(undefined, PUT_RED)
  await vi.waitUntil(() => walk.mock.calls.length > 0, 30_000)
  expect(await robot(undefined, 'stop!')).toMatchObject({ status: 'stopped', receipts: [{ tool: 'stop' }] })
  expect([(await walking).status, room.blocks.size]).toEqual(['cancelled', 3])
})

test('the program plays its samples and draws the room', async () => {
  const { code, out } = await launch(process.execPath, ['dist/examples/robot/main.js']).done
  expect(code).toBe(0)
  expect(out).toMatch(/ R .*\[G\].*red block is in the bin.*\[U\].*What should I do/s)
})
