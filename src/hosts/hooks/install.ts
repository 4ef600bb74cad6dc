// Puts the hook in a project or in the user's home folder, and takes it out.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { basename, dirname, join, relative, sep } from 'node:path'
import { DoorwardError } from '../../base/error.ts'
import { canonical } from '../../base/json.ts'
import { replaceFile } from '../../base/replace-file.ts'
import { locate } from '../../policy/constraints/locate.ts'
import { createPrivately } from '../../store/sqlite-file.ts'
import { DEFAULT_STORE } from '../../store/store.ts'
import { shellWord } from '../command.ts'
import { HOOK_TIMEOUT_SECONDS, type Host, MOMENTS, type Moment } from './host.ts'
import { HOSTS } from './hosts.ts'
import { ALL_PROJECTS, adoptedFile, readAdopted } from './projects.ts'
import { Settings } from './settings.ts'

const require = createRequire(import.meta.url)

/** The hook is a copy, so that it outlives a cleared npx cache and a removed node_modules. */
export const HOOK_FOLDER = join(dirname(DEFAULT_STORE), 'hook')
export const packagedHook = (): string => join(dirname(require.resolve('doorward/package.json')), 'dist/hook')

/** Where a hook is installed: in one project, or in the home folder for all of the user's projects. */
export interface InstallScope {
  readonly root: string
  readonly isUser?: boolean
}

export const userScope = (): InstallScope => ({ root: locate(homedir(), sep).target, isUser: true })

export const initCommand = (host: Host, { isUser }: InstallScope): string =>
  `doorward init --agent ${host.name}${isUser ? ' --user' : ''}`

/** Package managers keep these links when they upgrade Node. */
const STABLE_NODE_PATHS = ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/usr/bin/node']

function commandFor(host: Host, scope: InstallScope, moment: Moment, policy: string): string {
  const node = STABLE_NODE_PATHS.find((link) => fs.existsSync(link) && fs.realpathSync(link) === process.execPath)
  const words = [node ?? process.execPath, join(scope.root, HOOK_FOLDER, 'launch.cjs'), host.name, moment, policy]
  const command = words.map(shellWord).join(' ')
  const advice = `Doorward cannot start. The user must run this${scope.isUser ? '' : ' in the project'}: ${initCommand(host, scope)}`
  // Every host blocks on 2, and not all do when Node or the hook is missing. At a stop, that would loop.
  return moment === 'before' ? `${command} || (echo ${advice} >&2 && exit 2)` : command
}

/** A project may hold links, and writing through one could change a file anywhere. */
export function pathInProject(root: string, name: string): string {
  const file = join(root, name)
  let known = file
  while (!fs.lstatSync(known, { throwIfNoEntry: false })) known = dirname(known)
  if (fs.existsSync(known) && relative(root, fs.realpathSync(known)).split(sep)[0] !== '..') return file
  throw new DoorwardError(
    'outside',
    `${name} leads outside this project, so nothing was written. Make it a plain file.`,
  )
}

/** The policy may gain an `sql` constraint at any time, and the hook works without the project's own packages. */
function copySqlParser(modules: string): void {
  const parser = require.resolve('libpg-query/package.json')
  const types = createRequire(parser).resolve('@pgsql/types/package.json')
  fs.cpSync(dirname(parser), join(modules, 'libpg-query'), { recursive: true })
  fs.cpSync(dirname(types), join(modules, '@pgsql/types'), { recursive: true })
}

function createStore(root: string): void {
  createPrivately(pathInProject(root, DEFAULT_STORE))
  fs.writeFileSync(pathInProject(root, join(dirname(DEFAULT_STORE), '.gitignore')), '*\n')
}

function copyHook(root: string): void {
  const folder = pathInProject(root, HOOK_FOLDER)
  // The driver knows which of its binaries fits this machine, and loads that one.
  require('@photostructure/sqlite')
  const native = Object.keys(require.cache).find((path) => /photostructure.*\.node$/.test(path))
  if (!native) throw new DoorwardError('no-sqlite', 'SQLite is not loaded, so the hook cannot be copied. Use Node.')
  createStore(root)
  const fresh = `${folder}.new`
  fs.rmSync(fresh, { recursive: true, force: true })
  fs.mkdirSync(fresh)
  for (const name of fs.readdirSync(packagedHook())) fs.copyFileSync(join(packagedHook(), name), join(fresh, name))
  fs.copyFileSync(native, join(fresh, 'sqlite3.node'))
  copySqlParser(join(fresh, 'node_modules'))
  fs.rmSync(folder, { recursive: true, force: true })
  fs.renameSync(fresh, folder)
}

/** A user's own settings may be a link, as into a repository of dotfiles. A project's may not. */
export const settingsOf = (host: Host, { root, isUser }: InstallScope): Settings =>
  new Settings(isUser ? host.userSettings(root) : pathInProject(root, host.settings))

/** Were git to track the settings, `git stash` or a change of branch would take the hook away. */
function setIgnored(host: Host, root: string, ignored: boolean): void {
  const file = pathInProject(root, join(dirname(host.settings), '.gitignore'))
  const ours = `# Doorward's hook names this machine's paths.\n/${basename(host.settings)}\n/.gitignore\n`
  const theirs = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').replace(ours, '') : ''
  const text = ignored ? ours + theirs : theirs
  if (text) fs.writeFileSync(file, text)
  else fs.rmSync(file, { force: true })
}

/** `policy` is relative to the root. Says whether the settings changed. */
export function install(host: Host, scope: InstallScope, policy: string = ALL_PROJECTS): boolean {
  const settings = settingsOf(host, scope)
  const before = canonical(settings.value)
  settings.clear()
  for (const [key, value] of Object.entries(host.preamble ?? {}))
    if (!(key in settings.value)) settings.set([key], value)
  for (const moment of MOMENTS) {
    const event = host.events[moment]
    const command = commandFor(host, scope, moment, policy)
    if (event) settings.set(['hooks', event, -1], host.entry(command, HOOK_TIMEOUT_SECONDS, moment === 'before'))
  }
  copyHook(scope.root)
  fs.mkdirSync(dirname(settings.file), { recursive: true })
  if (!scope.isUser) setIgnored(host, scope.root, true)
  if (canonical(settings.value) === before) return false
  settings.save()
  return true
}

/** The policy and the log stay. Says whether the hook was there. */
export function uninstall(host: Host, scope: InstallScope): boolean {
  const { root, isUser } = scope
  const settings = settingsOf(host, scope)
  if (settings.entries.length === 0) return false
  settings.clear()
  const isEmpty = settings.holdsOnly({}) || settings.holdsOnly(host.preamble ?? {})
  if (isEmpty && !fs.lstatSync(settings.file).isSymbolicLink()) fs.rmSync(settings.file)
  else settings.save()
  if (!isUser) setIgnored(host, root, false)
  const folder = dirname(settings.file)
  if (!isUser && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
  // A project in the home folder shares the user's copy.
  if (installedIn({ root }).length + (root === userScope().root ? installedIn(userScope()).length : 0) === 0)
    fs.rmSync(pathInProject(root, HOOK_FOLDER), { recursive: true, force: true })
  return true
}

/** The hosts whose settings name the hook. A project's settings that cannot be read may. */
export function installedIn({ root, isUser }: InstallScope): Host[] {
  return HOSTS.filter((host) => {
    try {
      const { entries } = new Settings(isUser ? host.userSettings(root) : join(root, host.settings))
      return entries.some(({ command }) => command.includes(` ${ALL_PROJECTS}`) === Boolean(isUser))
    } catch {
      return !isUser
    }
  })
}

/** Has the user's hook apply a project's own policy or, with none, stop doing so. Says whether that is a change. */
export function adopt(host: Host, root: string, policy: string | undefined): boolean {
  const home = userScope().root
  const adopted = readAdopted(home)
  if (policy) createStore(root)
  if (adopted[root]?.[host.name] === policy) return false
  const text = JSON.stringify({ ...adopted, [root]: { ...adopted[root], [host.name]: policy } }, null, 2)
  replaceFile(adoptedFile(home), `${text}\n`)
  return true
}
