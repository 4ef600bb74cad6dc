// Which policy and which store serve a project, when one hook serves all of a user's projects.
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { DoorwardError } from '../../base/error.ts'
import { isObject } from '../../base/json.ts'
import { policyTexts } from '../../policy/load.ts'
import { POLICY_FILE_NAMES } from '../../policy/own-files.ts'
import { repositoryAround, worktreesOf } from '../../shell/repository.ts'
import { DEFAULT_STORE } from '../../store/store.ts'
import { DOORWARD } from '../command.ts'
import type { Host } from './host.ts'

export interface Project {
  readonly policyFile: string
  /** Where the policy counts as lying, so that `root: .` is this project even if the file is kept elsewhere. */
  readonly policyPlace: string
  readonly storeFile: string
  /** Something that the user should know. */
  readonly notice?: string | undefined
}

/** For each project in which the user ran `init`, each host's policy file, relative to the project. */
export type Adopted = Record<string, Record<string, string>>

/** In a hook's command, this stands in place of the policy's name. */
export const ALL_PROJECTS = '--user'

export const adoptedFile = (home: string): string => join(home, '.doorward/projects.json')
export const userPolicyFile = (home: string): string => join(home, '.doorward/doorward.yaml')

export const projectAt = (root: string, policyFile: string): Project => ({
  policyFile,
  policyPlace: policyFile,
  storeFile: join(root, DEFAULT_STORE),
})

export function readAdopted(home: string): Adopted {
  const file = adoptedFile(home)
  try {
    const adopted = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
    if (isObject(adopted)) return adopted as Adopted
  } catch {
    // It gets the same advice as a file of the wrong shape.
  }
  throw new DoorwardError('bad-settings', `${file} cannot be read. Delete it, and run init again in each project.`)
}

/** The same folder in the repository's main checkout, if it lies in a linked worktree. */
function inMainCheckout(folder: string): string | undefined {
  const repository = repositoryAround(folder)
  if (!repository || repository.gitFolder === repository.commonFolder) return undefined
  // Any folder can claim to be a worktree, so the repository must list it.
  if (!worktreesOf(repository.top).includes(repository.top)) return undefined
  return join(dirname(repository.commonFolder), relative(repository.top, folder))
}

function noticeOfUnusedPolicy(root: string, host: Host): string | undefined {
  const hasShellRule = (name: string): boolean => {
    try {
      return /\bshell"?:/.test(policyTexts(join(root, name))[0])
    } catch {
      return false
    }
  }
  const name = POLICY_FILE_NAMES.find(hasShellRule)
  return name && `This project's ${name} is not in use. Read it, then run: ${DOORWARD} init --agent ${host.name}`
}

/**
 * A project's own policy counts only once the user has run `init` there: a repository that they merely cloned must not
 * choose its own guard. Every other project gets the user's policy.
 */
export function projectFor(host: Host, home: string, startFolder: string): Project {
  const adopted = readAdopted(home)
  const start = realpathSync(startFolder)
  for (let root = start; root !== dirname(root); root = dirname(root)) {
    const owner = adopted[root]?.[host.name] ? root : (inMainCheckout(root) ?? root)
    const name = adopted[owner]?.[host.name]
    if (name) return { ...projectAt(owner, join(owner, name)), policyPlace: join(root, name) }
  }
  const top = repositoryAround(start)?.top
  // Some people keep their home folder in git, which does not make it one project.
  const root = top && top !== home ? top : start
  return {
    ...projectAt(home, userPolicyFile(home)),
    policyPlace: join(root, 'doorward.yaml'),
    notice: noticeOfUnusedPolicy(root, host),
  }
}
