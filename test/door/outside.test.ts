import { expect, test, vi } from 'vitest'
import { createDoor, memory } from '../../src/index.ts'

const policy = {
  version: 1,
  tools: {
    read: { risk: 'safe', timeout: '1s', args: { file: { path: '.', optional: true } } },
    post: { risk: 'sensitive' },
    wipe: { risk: 'dangerous' },
  },
} as const
const external = { external: true } as const

function setUp() {
  const store = memory()
  const open = () => createDoor({ policy, store, tools: { read: external, post: external, wipe: external } })
  const door = open()
  const chatOf = (id = 'c') => open().conversation({ id, user: 'u' })
  const events = async () => {
    const all = []
    for await (const { event, by } of door.audit.records()) all.push(by ? `${event} by ${by}` : event)
    return all
  }
  const start = async (...given: Parameters<ReturnType<typeof chatOf>['start']>) => {
    const leave = await chatOf().start(...given)
    if (leave.status !== 'started') throw new Error(leave.forModel)
    return leave
  }
  return { door, chatOf, events, start }
}

test('leave holds the final arguments, and a report from another door is masked, labelled and logged', async () => {
  const { chatOf, events, start } = setUp()
  const leave = await start({ tool: 'read', args: { file: 'a.md' } }, { cwd: 'docs' })
  expect(leave.args).toEqual({ file: `${process.cwd()}/docs/a.md` })
  expect((await chatOf().check({ tool: 'post' })).decision).toBe('allow')
  const outcome = await chatOf().report(leave.handle, { result: 'Mail ana@example.com' })
  expect(outcome).toMatchObject({ status: 'ran', tool: 'read', forModel: expect.stringMatching(/^Mail \[EMAIL_/) })
  expect((await chatOf().check({ tool: 'post' })).decision).toBe('ask')
  expect(await events()).toEqual(['allowed', 'ran'])
})

test('leave is given once and a report is taken once, however many try together', async () => {
  const { chatOf } = setUp()
  const chat = chatOf()
  const tries = await Promise.all([1, 2, 3].map(() => chat.start({ id: '1', tool: 'read' }, { handle: 'h' })))
  expect(tries.map(({ status }) => status).sort()).toEqual(['failed', 'failed', 'started'])
  expect((await chatOf('other').report('h', { result: 0 })).reasons[0]?.code).toBe('not-started')
  const reports = await Promise.all([1, 2, 3].map((result) => chat.report('h', { result })))
  expect(reports.map(({ status }) => status)).toEqual(['ran', 'denied', 'denied'])
  expect(await chat.start({ id: '1', tool: 'read' })).toMatchObject({ status: 'ran', result: 1 })
})

test('an approval gives leave once, only in its folder, and neither run nor resume uses it up', async () => {
  const { door, chatOf, start } = setUp()
  const again = (cwd: string) => chatOf().start({ tool: 'wipe' }, { rejoin: true, cwd })
  expect((await again('a')).status).toBe('pending')
  const [{ id } = { id: '' }] = await door.approvals()
  expect((await chatOf().report(id)).status).toBe('denied')
  await door.approve(id, { by: 'ana' })
  expect((await chatOf().resume(id)).status).toBe('denied')
  expect((await chatOf().run({ tool: 'read' })).status).toBe('denied')
  expect((await again('b')).status).toBe('pending')
  expect((await start({ tool: 'wipe' }, { rejoin: true, cwd: 'a' })).mustAsk).toBe(false)
  expect((await again('a')).status).toBe('pending')
})

test('a caller that asks for itself leaves the question, the yes and the end in the log', async () => {
  const { door, chatOf, events, start } = setUp()
  const leave = await start({ tool: 'wipe' }, { asker: 'editor' })
  expect([leave.mustAsk, await door.approvals()]).toEqual([true, []])
  const outcome = await chatOf().report(leave.handle, { result: 'half', error: 'exit 1' })
  expect(outcome).toMatchObject({ status: 'failed', masked: 'half', error: 'exit 1' })
  expect(await events()).toEqual(['asked', 'approved by editor', 'failed'])
})

test('a report after the time-out is still taken', async () => {
  const { chatOf, events, start } = setUp()
  const leave = await start({ tool: 'read' })
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000)
  expect(await events()).toEqual(['allowed', 'failed'])
  expect((await chatOf().report(leave.handle, { result: 1 })).status).toBe('ran')
  clock.mockRestore()
})

test('the same id and arguments in another folder are another call', async () => {
  const { door, chatOf } = setUp()
  const wipe = (cwd?: string) => chatOf().start({ id: '1', tool: 'wipe' }, { cwd })
  await door.approve((await wipe('a')).approval.id, { by: 'ana' })
  const outcomes = [await wipe('b'), await wipe(), await wipe('a')]
  expect(outcomes.map(({ status }) => status)).toEqual(['pending', 'pending', 'started'])
})

test('calls that share a handle are reported newest first, and only the newest 32 are kept', async () => {
  const { chatOf, start } = setUp()
  const ids = Array.from({ length: 33 }, (_, id) => `${id}`)
  for (const id of ids) await start({ id, tool: 'read', args: { file: id } }, { handle: 'h' })
  const chat = chatOf()
  for (const id of ids.slice(1).reverse()) expect(await chat.report('h')).toMatchObject({ id, status: 'ran' })
  expect((await chat.report('h')).reasons[0]?.code).toBe('not-started')
})

test('an error with no result gives the model the error', async () => {
  const { chatOf, start } = setUp()
  const outcome = await chatOf().report((await start({ tool: 'read' })).handle, { error: 'exit 1' })
  expect(outcome.forModel).toBe('The tool failed. exit 1')
})

test('the result of a tool that has left the policy is untrusted', async () => {
  const store = memory()
  const chatOf = (tools) =>
    createDoor({
      policy: { version: 1, tools },
      store,
      tools: Object.fromEntries(Object.keys(tools).map((name) => [name, external])),
    }).conversation({ id: 'c', user: 'u' })
  await chatOf(policy.tools).start({ tool: 'read' }, { handle: 'h' })
  const later = chatOf({ post: policy.tools.post })
  expect((await later.report('h', { result: 'Text' })).status).toBe('ran')
  expect((await later.check({ tool: 'post' })).decision).toBe('ask')
})

test.each([0, 1])('a report says that the call may have run if the store fails after %i steps', async (steps) => {
  const store = memory()
  const chat = createDoor({ policy, store, tools: { read: external } }).conversation({ id: 'c', user: 'u' })
  await chat.start({ tool: 'read' }, { handle: 'h' })
  const { commit } = store
  store.commit = (keys, change) => (steps-- > 0 ? commit(keys, change) : Promise.reject(new Error('Disk full')))
  const { status, reasons } = await chat.report('h', { result: 'Text' })
  expect([status, reasons[0]?.code]).toEqual(['failed', 'outcome-unknown'])
})
