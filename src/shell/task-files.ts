// Finds the commands that a script or task stands for, in package.json, a Makefile, a justfile and the like.
import { builtin } from '../base/builtin.ts'
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import { textOfFile } from '../policy/constraints/denied-files.ts'
import type { Command } from './parsed.ts'
import { recipeReader } from './recipes.ts'

export interface TaskBody {
  /** The folder that its commands run in. */
  readonly folder: string
  readonly lines: readonly string[]
  /** Whether the lines are certain to be all that runs. Only then may they allow a task whose name would not. */
  readonly isComplete: boolean
}

/** Gives a task's lines. A task that it depends on becomes a line that calls the runner again. */
type TaskReader = (text: string, task: string | undefined) => string[]

function scriptsIn(text: string, key: string): Record<string, Json | undefined> {
  try {
    const scripts: Json | undefined = JSON.parse(text)[key]
    return isObject(scripts) ? scripts : {}
  } catch {
    // The runner cannot read it either, or it has comments. The task is then judged by its name.
    return {}
  }
}

const stringsIn = (value: Json | undefined): string[] => [value].flat().filter((one) => typeof one === 'string')

const readPackage: TaskReader = (text, task = '') => {
  const scripts = scriptsIn(text, 'scripts')
  if (typeof scripts[task] !== 'string') return []
  return [`pre${task}`, task, `post${task}`].flatMap((name) => stringsIn(scripts[name]))
}

const readComposer: TaskReader = (text, task = '') =>
  stringsIn(scriptsIn(text, 'scripts')[task]).map((line) => line.replace(/^@(?!php )/, 'composer run '))

const readDeno: TaskReader = (text, task = '') => {
  const entry = scriptsIn(text, 'tasks')[task]
  if (!isObject(entry)) return stringsIn(entry)
  const { command, dependencies } = entry as JsonObject
  return [...stringsIn(dependencies).map((name) => `deno task ${name}`), ...stringsIn(command)]
}

const TOML_STRING = /"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'/g

/** A key and its value, up to the next line that has a key and is not inside a string. */
const TOML_KEY = String.raw`[ \t]*[\w"':-]+[ \t]*=`
const TOML_ENTRY = new RegExp(String.raw`^${TOML_KEY}(?:${TOML_STRING.source}|[^\n]|\n(?!${TOML_KEY}))*`, 'gm')

const readMise: TaskReader = (text, task) => {
  const tables = text.split(/^\[(?=[\w."':-]+\][ \t]*(?:#|$))/m)
  const valuesOf = (table: string, key: string | undefined): string[] => {
    const body = tables.find((one) => one.replace(/["']/g, '').startsWith(`${table}]`)) ?? ''
    const entry = body.match(TOML_ENTRY)?.find((one) => one.split('=')[0]?.replace(/["']/g, '').trim() === key)
    const strings = [...(entry?.slice(entry.indexOf('=')) ?? '').matchAll(TOML_STRING)]
    return strings.map((found) => found[1] ?? found[2] ?? found[3]?.replace(/\\(["\\])/g, '$1') ?? found[4] ?? '')
  }
  const needs = ['depends', 'depends_post'].flatMap((key) => valuesOf(`tasks.${task}`, key))
  return [...needs.map((name) => `mise run ${name}`), ...valuesOf(`tasks.${task}`, 'run'), ...valuesOf('tasks', task)]
}

const RUNNERS: readonly (readonly [program: RegExp, files: string, read: TaskReader])[] = [
  [
    /^(?:npm|pnpm|yarn|bun) run$|^(?:npm|pnpm|yarn) (?:test|build|lint|typecheck|check|format)$/,
    'package.json',
    readPackage,
  ],
  [/^composer (?:run-script|test)$/, 'composer.json', readComposer],
  [/^deno task$/, 'deno.json', readDeno],
  [/^make$/, 'GNUmakefile makefile Makefile', recipeReader('make')],
  [/^just$/, 'justfile Justfile .justfile', recipeReader('just')],
  [/^mise(?: run)?$/, 'mise.toml .mise.toml', readMise],
]

/** With one of these, npm and its kin run the scripts of other packages. */
const SELECTS_PACKAGES = ['-w', '--workspaces', '-F', '-r']

function nearest(names: readonly string[], folder: string): { folder: string; text: string } | undefined {
  const [text] = names.flatMap((name) => textOfFile(`${folder}/${name}`) ?? [])
  if (text !== undefined) return { folder, text: text.replaceAll('\r\n', '\n') }
  const parent = builtin('node:path').dirname(folder)
  return parent === folder || builtin('node:fs').existsSync(`${folder}/.git`) ? undefined : nearest(names, parent)
}

/** Nothing, if the command starts no task, or none whose commands can be found. */
export function taskBodyOf({ program, name, values, flags, operands, cwd }: Command): TaskBody | undefined {
  const [, files, read] = RUNNERS.find(([pattern]) => pattern.test(program?.name ?? '')) ?? []
  if (!files || !read || SELECTS_PACKAGES.some((flag) => flags.has(flag))) return undefined
  const file = nearest(files.split(' '), cwd)
  if (!file) return undefined
  const named = values.filter(({ kind, word }) => kind === 'task' && !word.includes('=')).map(({ word }) => word)
  const lines = (named.length > 0 ? named : [name[1]]).flatMap((task) => read(file.text, task))
  // Further words would be added to the script's last command.
  const isComplete = read === readPackage && operands.length === 1 && [...flags].every((flag) => flag === '-s')
  return lines.length > 0 ? { folder: file.folder, lines, isComplete } : undefined
}
