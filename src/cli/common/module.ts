// The user's own code, named by --tools or --guards.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Option } from 'commander'
import { messageOf } from '../../base/error.ts'
import type { DoorOptions } from '../../chat/door.ts'
import { badInput } from './input.ts'

export type UserCode = Pick<
  DoorOptions,
  'tools' | 'lists' | 'lookups' | 'guards' | 'guardModel' | 'moderator' | 'redactor'
>

async function importModule(file: string, flag: string): Promise<UserCode & { default?: UserCode['tools'] }> {
  if (!existsSync(file)) throw badInput(`There is no file ${file}. Check ${flag}.`)
  return import(pathToFileURL(resolve(file)).href).catch((error) => {
    throw badInput(`Cannot load ${file} (${messageOf(error)}). ${flag} takes a JavaScript module.`)
  })
}

export async function loadGuards(file: string): Promise<UserCode> {
  const { guards, guardModel, redactor } = await importModule(file, '--guards')
  if (guards?.output?.length)
    throw badInput(`${file} has output guards, but the proxy never sees a model's answer. Export only input guards.`)
  if (guards || guardModel || redactor) return { guards, guardModel, redactor }
  throw badInput(`${file} must export guards, guardModel or redactor, as in: export const guards = { input: [guard] }`)
}

export const lookupsOption = (): Option =>
  new Option('--lookups <file>', 'a JavaScript module that exports lookups, for rules that read lookup.KIND')

export async function loadLookups(file: string): Promise<UserCode> {
  const { lookups } = await importModule(file, '--lookups')
  if (lookups) return { lookups }
  throw badInput(`${file} must export lookups, as in: export const lookups = { order: (id) => findOrder(id) }`)
}

async function loadTools(file: string): Promise<UserCode> {
  const module = await importModule(file, '--tools')
  const { tools = module.default, lists, lookups, guards, guardModel, moderator, redactor } = module
  if (tools || lists || lookups || guards || guardModel || moderator || redactor)
    return { tools, lists, lookups, guards, guardModel, moderator, redactor }
  throw badInput(
    `${file} must export tools, lists, lookups, guards, guardModel, moderator or redactor, as in: export const tools = { name: { run(args) { … } } }`,
  )
}

/** Does a command's work with what the module exports. */
export async function withModule(
  file: string | undefined,
  work: (code: UserCode) => Promise<void>,
  load: (file: string) => Promise<UserCode> = loadTools,
): Promise<void> {
  if (file === undefined) return work({})
  try {
    await work(await load(file))
  } finally {
    // The module may hold a database pool or a timer open. Leave once all is written, an error's message included.
    setImmediate(() => process.stderr.write('', () => process.stdout.write('', () => process.exit())))
  }
}
