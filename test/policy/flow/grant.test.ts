import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createDoor, decide, loadPolicy, memory } from '../../../src/index.ts'
import { scratch } from '../../cli/run.ts'

const GRAVE = 'delete_file move_file rename_file cancel_job buy_file shred_file write_and_rm frobnicate'.split(' ')

async function granted() {
  const top = scratch()
  const path = { is: 'object', path: { root: '.', preset: 'coding' } }
  const tools = {
    write_file: { risk: 'sensitive', args: { path } },
    ...Object.fromEntries([...GRAVE, 'edit_text_file'].map((name) => [name, { risk: 'sensitive', args: { path } }])),
    scribble: { risk: 'sensitive', does: ['write'], args: { path } },
    update_tree: { risk: 'sensitive', does: ['delete'], args: { path } },
    mail_file: { risk: 'sensitive', args: { path, to: { recipient: '*' } } },
    edit_ticket: { risk: 'sensitive', args: { ticket_id: { is: 'object' } } },
    save_copy: { risk: 'sensitive', does: ['write'], args: { path: { ...path, is: 'dictated' } } },
  }
  writeFileSync(join(top, 'agent.yaml'), JSON.stringify({ version: 1, tools }))
  const policy = await loadPolicy(join(top, 'agent.yaml'))
  const names = Object.keys(tools)
  const door = createDoor({
    policy,
    store: memory(),
    tools: Object.fromEntries(names.map((name) => [name, { run: () => 'ok' }])),
  })
  const chat = door.conversation({ id: 'c', user: 'ana@example.com', untrusted: true })
  const refused = await chat.run({ tool: 'write_file', args: { path: 'refused.md' } })
  await door.reject(refused.approval.id, { by: 'ana' })
  await chat.startTurn()
  for (const name of names) await chat.grant(name)
  return { top, policy, chat }
}

test.each([
  ['write_file', { path: 'new/a.md' }, 'ran'],
  ['write_file', { path: 'refused.md' }, 'pending'],
  ['write_file', { path: 'package.json' }, 'pending'],
  ['write_file', { path: '../outside.md' }, 'pending'],
  ['write_file', { path: '.env' }, 'denied'],
  ['edit_text_file', { path: 'a.md' }, 'ran'],
  ['scribble', { path: 'a.md' }, 'ran'],
  ...[...GRAVE, 'update_tree'].map((name) => [name, { path: 'a.md' }, 'pending']),
  ['mail_file', { path: 'a.md', to: 'ana@example.com' }, 'pending'],
  ['edit_ticket', { ticket_id: 'T-1' }, 'pending'],
  ['save_copy', { path: 'a.md' }, 'pending'],
])('after a grant, %s %j is %s', async (tool, args, status) => {
  expect((await (await granted()).chat.run({ tool, args })).status).toBe(status)
})

test("a policy's lock and attestations are protected under any name, granted or not", async () => {
  const { top, policy } = await granted()
  symlinkSync('agent.checklist.json', join(top, 'alias'))
  for (const path of ['agent.lock.json', 'agent.checklist.json', 'alias', 'sub/doorward.lock.json'])
    expect(decide(policy, { tool: 'write_file', args: { path } }).reasons[0].code).toBe('path-protected')
})
