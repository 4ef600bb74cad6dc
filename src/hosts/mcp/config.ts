// How a server is reached, and what that tells about it.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { quoted } from '../../base/visible.ts'

/** A server has a name if it is one of several. */
interface Named {
  readonly name?: string | undefined
}

export interface CommandConfig extends Named {
  readonly command: string
  readonly args: readonly string[]
  readonly env: Readonly<Record<string, string | undefined>>
  readonly cwd?: string | undefined
}

export interface UrlConfig extends Named {
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
}

export type ServerConfig = CommandConfig | UrlConfig

/** What every use of a server needs from the command line. */
export interface ClientSetup {
  readonly version: string
  /** Warns the person who runs the command, unless the same warning has been given before. */
  readonly warnOnce: (message: string) => void
  /** How many milliseconds a slow server may hold up the others. By default, until it fails. */
  readonly slowServerWait?: number
}

const SECRET_NAME = /key|token|secret|passw|authorization/i
const SHORTEST_SECRET = 16

/** The policy's name for one of a server's tools. */
export const qualifiedName = ({ name }: Named, own: string): string => (name ? `${name}/${own}` : own)

/** The subject of a sentence about the server. */
export const titleOf = ({ name }: Named): string => (name ? `The server ${quoted(name)}` : 'The server')

/** Each named value that a server is given: in its headers and address, or its environment and flags. */
function settingsOf(config: ServerConfig): [name: string, value: string | undefined][] {
  if ('url' in config) return [...Object.entries(config.headers), ...new URL(config.url).searchParams]
  const flags = config.args.flatMap((arg, i): [string, string | undefined][] => {
    const [, flag, value] = /^(--[\w-]+)(?:=(.*))?$/s.exec(arg) ?? []
    return flag ? [[flag, value ?? config.args[i + 1]]] : []
  })
  return [...Object.entries(config.env), ...flags]
}

/** The keys that the servers were given, which a result must never show. */
export function secretsOf(configs: readonly ServerConfig[]): string[] {
  const values = configs
    .flatMap(settingsOf)
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([, value = '']) => value.replace(/^(?:bearer|basic) /i, ''))
  return [...new Set(values)].filter((value) => value.length >= SHORTEST_SECRET && !existsSync(value))
}

/** The folders that a server's command line names: most likely, those that it serves. */
function foldersOf(config: ServerConfig): string[] {
  if ('url' in config) return []
  const named = config.args.filter(Boolean).map((arg) => resolve(config.cwd ?? '.', arg))
  return named.filter((path) => existsSync(path) && statSync(path).isDirectory()).map((path) => realpathSync(path))
}

/**
 * The same folders, as a policy in the working folder should name them. One that the server is given by a relative path
 * inside the project stays relative, so that the policy still holds in a colleague's clone.
 */
export function portableFoldersOf(config: ServerConfig): string[] {
  if ('url' in config) return []
  return config.args.flatMap((arg) =>
    foldersOf({ ...config, args: [arg] }).map((folder) => {
      const steps = relative(realpathSync('.'), folder).split(sep)
      const staysAbsolute = [arg, config.cwd ?? '.', steps.join(sep)].some(isAbsolute) || steps[0] === '..'
      if (staysAbsolute) return folder
      // The dot keeps a folder whose name starts with ~ from being read as a home folder.
      return folder === realpathSync('.') ? '.' : ['.', ...steps].join('/')
    }),
  )
}

/** Where a relative path starts is the server's choice. These are the likely places. */
export function basesOf(config: ServerConfig): string[] {
  const cwd = 'url' in config ? '.' : (config.cwd ?? '.')
  return [realpathSync(cwd), ...foldersOf(config)]
}
