import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { doorward, scratch, start } from '../cli/run.ts'

const notesIn = (cwd) => readdirSync(join(cwd, 'job/notes')).sort()

test.each([
  ['yes', ['ideas.md', 'shopping.md']],
  ['no', ['ideas.md', 'old-plan.md', 'shopping.md']],
])('with --answer %s, only checked actions touch the files', async (answer, notes) => {
  const cwd = scratch()
  const { code, out } = await doorward(['demo', '--answer', answer, '--dir', 'job'], { cwd })
  expect([code, notesIn(cwd)]).toEqual([0, notes])
  expect(readFileSync(join(cwd, 'job/notes/ideas.md'), 'utf8')).toBe('Build a birdhouse before spring.\n')
  expect(out).toMatch(/truncated.*unknown-tool.*path-outside-root.*verified/s)
  expect(out).not.toContain('no tool can reach it')
})

test('with no terminal and a silent pipe a call waits, and the printed commands finish it', async () => {
  const cwd = scratch()
  const { out } = await start(['demo', '--dir', 'job'], { cwd }).done
  expect(notesIn(cwd)).toContain('old-plan.md')
  for (const [, command] of out.matchAll(/npx doorward (.*)/g))
    expect((await doorward(command.split(' '), { cwd })).code).toBe(0)
  expect(notesIn(cwd)).not.toContain('old-plan.md')
})

test('plays replies from a flag, a file and a pipe', async () => {
  const cwd = scratch()
  const write = (name) => `[write_note(path="${name}", text="x")]`
  writeFileSync(join(cwd, 'reply.txt'), `\uFEFF${write('b')}\r\n`)
  await doorward(['demo', '--dir', 'job', '--reply', write('a'), 'reply.txt'], { cwd })
  const { out } = await doorward(['demo', '--dir', 'job'], {
    cwd,
    input: `Here\u001bc\n<tool_call>{"name": "write_note", "arguments": {"path": "c", "text": "x"}}</tool_call>`,
  })
  expect(notesIn(cwd)).toEqual(['a', 'b', 'c', 'ideas.md', 'old-plan.md'])
  expect(out).toContain('Here\\u001bc')
})

test('removes its scratch folder, and leaves a folder of other files alone', async () => {
  const cwd = scratch()
  writeFileSync(join(cwd, 'mine.txt'), '')
  expect((await doorward(['demo', '--answer', 'no'], { cwd })).code).toBe(0)
  expect((await doorward(['demo', '--dir', '.'], { cwd })).code).toBe(1)
  expect(readdirSync(cwd)).toEqual(['mine.txt'])
})

test('serves plain requests from a flag and a pipe, with no model', async () => {
  const cwd = scratch()
  const asked = await doorward(['demo', '--dir', 'job', '--ask', 'What notes do I have?'], { cwd })
  expect(asked.out).toContain('Your notes: ideas.md, old-plan.md')
  const input = '\uFEFFlee ideas\r\n\r\nread private.txt\r\ndelete old-plan.md\r\n'
  const { out } = await doorward(['demo', '--dir', 'job', '--answer', 'yes', '-'], { cwd, input })
  expect(out).toMatch(/Build a birdhouse.*no-match.*risk-word/s)
  expect(notesIn(cwd)).toEqual(['ideas.md', 'old-plan.md'])
})

test("a model's reply is never taken for the person's request", async () => {
  const { out } = await doorward(['demo', '--reply', 'read ideas'], { cwd: scratch() })
  expect(out).toContain('nothing ran')
  expect(out).not.toContain('birdhouse')
})
