// Puts the hook in a project and takes it out. It writes nothing outside the project.
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join, relative, sep } from 'node:path'
import { DoorwardError } from '../../base/error.ts'
import { canonical } from '../../base/json.ts'
import { createPrivately } from '../../store/sqlite-file.ts'
import { DEFAULT_STORE } from '../../store/store.ts'
import { HOST_SECONDS, type Host, MOMENTS, type Moment } from './host.ts'
import { HOSTS } from './hosts.ts'
import { shellWord } from './quote.ts'
import { Settings } from './settings.ts'

const require = createRequire(import.meta.url)

/** The hook is a copy, so that it outlives a cleared npx cache and a removed node_modules. */
export const hookFolder = (root: string): string => join(root, dirname(DEFAULT_STORE), 'hook')
export const packagedHook = (): string => join(dirname(require.resolve('doorward/package.json')), 'dist/hook')

/** Package managers keep these links when they upgrade Node. */
const LASTING_NODES = ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/usr/bin/node']

function commandFor(host: Host, root: string, moment: Moment, policy: string): string {
  const node = LASTING_NODES.find((link) => existsSync(link) && realpathSync(link) === process.execPath)
  const words = [node ?? process.execPath, join(hookFolder(root), 'launch.cjs'), host.name, moment, policy]
  const command = words.map(shellWord).join(' ')
  const advice = `Doorward cannot start. The user must run this in the project: doorward init --agent ${host.name}`
  // Every host blocks on 2, and not all do when Node or the hook is missing. At a stop, that would loop.
  return moment === 'before' ? `${command} || (echo ${advice} >&2 && exit 2)` : command
}

/** A project may hold links, and writing through one could change a file anywhere. */
export function inside(root: string, name: string): string {
  const file = join(root, name)
  let known = file
  while (!lstatSync(known, { throwIfNoEntry: false })) known = dirname(known)
  if (existsSync(known) && relative(root, realpathSync(known)).split(sep)[0] !== '..') return file
  throw new DoorwardError(
    'outside',
    `${name} leads outside this project, so nothing was written. Make it a plain file.`,
  )
}

function copyHook(root: string): void {
  const folder = inside(root, relative(root, hookFolder(root)))
  const native = Object.keys(require.cache).find((path) => /libsql.*\.node$/.test(path))
  if (!native) throw new DoorwardError('no-sqlite', 'SQLite is not loaded, so the hook cannot be copied. Use Node.')
  createPrivately(inside(root, DEFAULT_STORE))
  writeFileSync(inside(root, join(dirname(DEFAULT_STORE), '.gitignore')), '*\n')
  const fresh = `${folder}.new`
  rmSync(fresh, { recursive: true, force: true })
  mkdirSync(fresh)
  for (const name of readdirSync(packagedHook())) copyFileSync(join(packagedHook(), name), join(fresh, name))
  copyFileSync(native, join(fresh, 'sqlite.node'))
  rmSync(folder, { recursive: true, force: true })
  renameSync(fresh, folder)
}

export const settingsOf = (host: Host, root: string): Settings => new Settings(inside(root, host.settings))

/** Were git to track the settings, `git stash` or a change of branch would take the hook away. */
function setIgnored(host: Host, root: string, ignored: boolean): void {
  const file = inside(root, join(dirname(host.settings), '.gitignore'))
  const ours = `# Doorward's hook names this machine's paths.\n/${basename(host.settings)}\n/.gitignore\n`
  const text = (ignored ? ours : '') + (existsSync(file) ? readFileSync(file, 'utf8').replace(ours, '') : '')
  if (text) writeFileSync(file, text)
  else rmSync(file, { force: true })
}

/** `policy` is relative to the root. Says whether the settings changed. */
export function install(host: Host, root: string, policy: string): boolean {
  const settings = settingsOf(host, root)
  const before = canonical(settings.value)
  settings.clear()
  for (const [key, value] of Object.entries(host.preamble ?? {}))
    if (!(key in settings.value)) settings.set([key], value)
  for (const moment of MOMENTS) {
    const [event, command] = [host.events[moment], commandFor(host, root, moment, policy)]
    if (event) settings.set(['hooks', event, -1], host.entry(command, HOST_SECONDS, moment === 'before'))
  }
  copyHook(root)
  const file = join(root, host.settings)
  mkdirSync(dirname(file), { recursive: true })
  setIgnored(host, root, true)
  if (canonical(settings.value) === before) return false
  writeFileSync(file, settings.text)
  return true
}

/** The policy and the log stay. Says whether the hook was there. */
export function uninstall(host: Host, root: string): boolean {
  const [settings, file] = [settingsOf(host, root), join(root, host.settings)]
  if (settings.entries.length === 0) return false
  settings.clear()
  const bare = ['{}', JSON.stringify(host.preamble)].includes(settings.text.replace(/\s/g, ''))
  if (bare) rmSync(file)
  else writeFileSync(file, settings.text)
  setIgnored(host, root, false)
  if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file))
  if (installedIn(root).length === 0)
    rmSync(inside(root, relative(root, hookFolder(root))), { recursive: true, force: true })
  return true
}

/** The hosts whose settings name the hook. Settings that cannot be read may. */
export function installedIn(root: string): Host[] {
  return HOSTS.filter((host) => {
    try {
      return new Settings(join(root, host.settings)).entries.length > 0
    } catch {
      return true
    }
  })
}
