// Local models with no weights at hand: the policy's settings, and how every failure stops the action.
import childProcess from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { requireEnforceable } from '../../src/hosts/unenforceable.ts'
import { definePolicy, loadPolicy } from '../../src/index.ts'
import { localEmbedder, localGuard, localNer, scripted } from '../../src/models/index.ts'
import { modelsOf } from '../../src/models/local/policy-models.ts'
import { MOST_WAITING, STUCK_MS } from '../../src/models/local/worker-client.ts'
import { createRedactor } from '../../src/redact/index.ts'
import { doorward, scratch } from '../cli/run.ts'
import { read, setUp } from '../support/door.ts'

const NAMES = { models: { names: 'bert-base-NER' } }
const FETCH_IT = 'It has not been fetched. Run: doorward models fetch bert-base-NER'
const policyWith = (settings) => definePolicy({ version: 1, tools: {}, ...settings })

function folderWithPolicy(models) {
  const cwd = scratch()
  writeFileSync(join(cwd, 'doorward.json'), JSON.stringify({ version: 1, tools: {}, models }))
  return cwd
}

beforeEach(() => void vi.stubEnv('DOORWARD_MODELS', scratch()))
afterEach(() => void vi.unstubAllEnvs().useRealTimers().restoreAllMocks())

describe('the policy', () => {
  test.each([
    [{ models: { names: 'bert-base-ner' } }, 'Did you mean "bert-base-NER"?'],
    [{ models: { names: 'all-MiniLM-L6-v2' } }, 'is not a model for names'],
    [{ models: { names: 'dslim/bert-base-NER' } }, 'For a folder, start its path with ./'],
    [{ ...NAMES, redact: { only: 'secrets' } }, 'would mask nothing'],
  ])('refuses %j', (settings, message) => {
    expect(() => policyWith(settings)).toThrow(message)
  })

  test('takes a folder from where the policy is', async () => {
    const folder = folderWithPolicy({ names: './ner' })
    expect((await loadPolicy(join(folder, 'doorward.json'))).models).toEqual({ names: join(folder, 'ner') })
  })

  test('two uses of one model share it, also in a policy that was loaded again', () => {
    const model = 'paraphrase-multilingual-MiniLM-L12-v2'
    const policy = policyWith({ models: { router: model, injection: model } })
    const again = policyWith({ models: { injection: model, router: model }, repeats: 2 })
    expect(modelsOf(policy).embedder('router')).toBeTypeOf('function')
    expect(modelsOf(policy).embedder('router')).toBe(modelsOf(again).embedder('injection'))
  })

  test('a hook refuses to start with a model', () => {
    expect(() => requireEnforceable(policyWith(NAMES), 'hook')).toThrow('cannot enforce models.names')
  })
})

test('places are masked with the group names', async () => {
  const finder = () => [{ type: 'PLACE', start: 3, end: 7 }]
  const masked = async (only) => (await createRedactor({ only }).textWith(finder, 'In Oslo')).text
  expect([await masked(['names']), await masked(['secrets'])]).toEqual(['In [PLACE_1]', 'In Oslo'])
})

test.each(['enforce', 'observe'])(
  'a name that only the finder knows stays out of the log, in %s mode',
  async (mode) => {
    const finder = (text) =>
      [...text.matchAll(/Qorvath|李明/g)].map(({ 0: name, index }) => ({
        type: 'NAME',
        start: index,
        end: index + name.length,
      }))
    const tools = {
      note: { risk: 'safe', args: { text: {} } },
      pick: { risk: 'safe', args: { text: {} } },
      send: { risk: 'dangerous', args: { text: {} } },
    }
    const run = ({ text }) => text.length
    const code = { note: { run }, send: { run }, pick: { run, check: () => 'There is no Qorvath here.' } }
    const { chat, log } = setUp({ policy: { mode, tools }, code, finder, approver: () => true })
    const text = 'For Qorvath and 李明'
    for (const tool of Object.keys(tools)) await chat.run({ id: tool, tool, args: { text } })
    expect(await chat.run({ id: 'again', tool: 'note', args: { text } })).toMatchObject({ result: text.length })
    const records = await log()
    expect(JSON.stringify(records)).not.toMatch(/Qorvath|李明/)
    expect(JSON.stringify(records)).toContain('There is no [NAME] here.')
    expect(records[0].args).toEqual({ text: 'For [NAME] and [NAME]' })
  },
)

describe('a model that was not fetched', () => {
  test('lets no text reach a language model', async () => {
    const { door, chat } = setUp({ policy: NAMES, code: { read: { run: () => 'From Lindqvist' } } })
    await expect(door.loadModels()).rejects.toThrow(FETCH_IT)
    const model = scripted('Hello')
    const reply = await chat.ask(model, 'Write to Lindqvist')
    expect([reply.error, model.requests]).toEqual([expect.stringContaining(FETCH_IT), []])
  })

  test('lets no tool run, and no argument into the log', async () => {
    const run = vi.fn()
    const { chat, log } = setUp({ policy: NAMES, code: { read: { run } } })
    expect(await chat.run(read('Lindqvist'))).toMatchObject({ status: 'denied', reasons: [{ code: 'check-failed' }] })
    expect(run).not.toHaveBeenCalled()
    expect(await log()).toEqual([expect.not.objectContaining({ args: expect.anything() })])
  })

  test.each([
    ['redact', '--jsonl'],
    ['replay', '--jsonl', '--answer', 'no'],
    ['serve', '--port', '0'],
    ['mcp', '--', process.execPath, '-e', ''],
  ])('stops doorward %s at its start', async (...words) => {
    const { code, out, err } = await doorward(words, { cwd: folderWithPolicy(NAMES.models), input: '{"text":"Hi"}\n' })
    expect({ code, out, err }).toEqual({ code: 1, out: '', err: expect.stringContaining(FETCH_IT) })
  })
})

test.each([localEmbedder, localGuard, localNer])('%o names what is missing', async (local) => {
  expect(() => local({})).toThrow('Name the local model')
  const model = join(scratch(), 'model')
  const loadable = local({ model })
  onTestFinished(loadable.unload)
  await expect(loadable.load()).rejects.toThrow('no such folder')
  mkdirSync(model)
  await expect(loadable.load()).rejects.toThrow('neither model.safetensors nor onnx/model.onnx')
})

describe('the worker', () => {
  /** A finder whose process is running. */
  async function started() {
    const fork = vi.spyOn(childProcess, 'fork')
    const find = localNer({ model: 'bert-base-NER' })
    onTestFinished(find.unload)
    await expect(find('Hello')).rejects.toThrow(FETCH_IT)
    const child = fork.mock.results[0].value
    // As a run that never ends would, this keeps it from answering.
    child.kill('SIGSTOP')
    return { find, child }
  }

  test('a crash fails the running and the waiting calls, and the next call starts it again', async () => {
    const { find, child } = await started()
    const calls = Promise.allSettled([find('one'), find('two')])
    child.kill('SIGKILL')
    expect((await calls).map(({ reason }) => reason.message)).toEqual(Array(2).fill(expect.stringContaining('stopped')))
    await expect(find('Hello')).rejects.toThrow(FETCH_IT)
  })

  test('one that hangs is ended', async () => {
    const { find, child } = await started()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    const call = find('Hello')
    vi.advanceTimersByTime(STUCK_MS)
    await expect(call).rejects.toThrow('gave no answer for 120 seconds')
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL'])
  })

  test('the queue has a limit, and a call that is given up leaves it', async () => {
    const { find, child } = await started()
    const stops = Array.from({ length: MOST_WAITING + 1 }, () => new AbortController())
    const calls = Promise.allSettled(stops.map(({ signal }) => find('Hello', { signal })))
    await expect(find('Hello')).rejects.toThrow('1000 texts waiting')
    for (const stop of stops) stop.abort('enough')
    expect(new Set((await calls).map(({ reason }) => reason))).toEqual(new Set(['enough']))
    child.kill('SIGCONT')
    await expect(find('Hello')).rejects.toThrow(FETCH_IT)
  })
})
