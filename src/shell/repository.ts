// Reads a git repository's own files, so that git need not be run to learn its branch, remotes or worktrees.
import { builtin } from '../base/builtin.ts'
import { locate } from '../policy/constraints/locate.ts'

export interface Repository {
  /** The top folder of the worktree. */
  readonly top: string
  /** Holds this worktree's HEAD. */
  readonly gitFolder: string
  /** Holds what all worktrees share, such as the config. */
  readonly commonFolder: string
}

/** A file's text, or nothing if it is missing or is not a regular file. */
function textAt(path: string): string | undefined {
  const fs = builtin('node:fs')
  try {
    return fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8').trim() : undefined
  } catch {
    return undefined
  }
}

/** The repository whose top folder this is. In a linked worktree, `.git` is a file that points to the real folder. */
function repositoryAt(top: string): Repository | undefined {
  if (!builtin('node:fs').existsSync(`${top}/.git`)) return undefined
  const gitFolder = locate(textAt(`${top}/.git`)?.replace(/^gitdir: /, '') ?? '.git', top).target
  return { top, gitFolder, commonFolder: locate(textAt(`${gitFolder}/commondir`) ?? '.', gitFolder).target }
}

export function repositoryAround(folder: string): Repository | undefined {
  const parent = builtin('node:path').dirname(folder)
  return repositoryAt(folder) ?? (parent === folder ? undefined : repositoryAround(parent))
}

/** Nothing if HEAD is detached, or is kept in a reftable, whose HEAD file names the branch `.invalid`. */
export const currentBranch = ({ gitFolder }: Repository): string | undefined =>
  /^ref: refs\/heads\/([^.-].*)$/.exec(textAt(`${gitFolder}/HEAD`) ?? '')?.[1]

/** As in git, which also stops a file that includes itself in this way. */
const DEEPEST_INCLUDE = 10

type GitSetting = readonly [key: string, value: string]

/** The settings in one of git's files and in those that it includes. An `includeIf` counts whatever its condition. */
function settingsIn(file: string, depth = 0): GitSetting[] {
  const { dirname, resolve } = builtin('node:path')
  let section = ''
  return (textAt(file) ?? '').split('\n').flatMap((line) => {
    const [header = '', name, subsection] = /^\s*\[([\w.-]+)(?:\s+"(.*?)")?\]/.exec(line) ?? []
    if (name) section = name.toLowerCase() + (subsection ? `.${subsection}` : '')
    const [, key, written = 'true'] = /^\s*([\w-]+)\s*(?:=((?:"[^"]*"|[^"#;])*))?/.exec(line.slice(header.length)) ?? []
    if (!key) return []
    const setting = [`${section}.${key.toLowerCase()}`, written.trim().replaceAll('"', '')] as const
    if (!/^include(?:if\..*)?\.path$/.test(setting[0]) || depth >= DEEPEST_INCLUDE) return [setting]
    const included = setting[1].replace(/^~(?=\/)/, () => builtin('node:os').homedir())
    return settingsIn(resolve(dirname(file), included), depth + 1)
  })
}

/** Gives all values of a key such as `remote.origin.push`, from the system's settings to the repository's. The last one wins. */
export function configOf(repository: Repository | undefined): (key: string) => string[] {
  const { GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL, XDG_CONFIG_HOME } = process.env
  const home = builtin('node:os').homedir()
  const global = GIT_CONFIG_GLOBAL ?? [`${XDG_CONFIG_HOME || `${home}/.config`}/git/config`, `${home}/.gitconfig`]
  const local = repository ? [`${repository.commonFolder}/config`, `${repository.gitFolder}/config.worktree`] : []
  const settings = [GIT_CONFIG_SYSTEM ?? '/etc/gitconfig', global, local].flat().flatMap((file) => settingsIn(file))
  return (key) => settings.flatMap(([name, value]) => (name === key ? value : []))
}

/** The index spells out the path of each tracked file, except in its compressed fourth version. */
export function mayBeTracked(file: string): boolean {
  const repository = repositoryAround(builtin('node:path').dirname(file))
  const index = (repository && textAt(`${repository.gitFolder}/index`)) ?? ''
  return index.startsWith('DIRC\0\0\0\x04') || index.includes(`${file.slice((repository?.top.length ?? 0) + 1)}\0`)
}

/** The top folders of all worktrees of the repository whose top is `root`. */
export function worktreesOf(root: string): string[] {
  const { dirname } = builtin('node:path')
  const fs = builtin('node:fs')
  const common = repositoryAt(root)?.commonFolder
  if (!common || !fs.existsSync(`${common}/worktrees`)) return []
  const linked = fs.readdirSync(`${common}/worktrees`).flatMap((name) => {
    const pointer = textAt(`${common}/worktrees/${name}/gitdir`)
    return pointer ? dirname(locate(pointer, `${common}/worktrees/${name}`).named) : []
  })
  // A folder counts only if it points back, since git keeps the entry of a worktree that was deleted.
  return [dirname(common), ...linked].filter(
    (top) => top !== builtin('node:os').homedir() && repositoryAt(top)?.commonFolder === common,
  )
}
