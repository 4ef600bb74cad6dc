// The installed hook: one CommonJS file, which launch.ts runs from the folder .doorward/hook of a project or of the user.

import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { digest } from '../../base/digest.ts'
import { partsFor } from '../../load-policy.ts'
import { buildPolicy } from '../../policy/define.ts'
import type { Policy } from '../../policy/index.ts'
import { policyTexts, readPolicy } from '../../policy/load.ts'
import { writeCache } from '../code-cache.ts'
import { requireEnforceable } from '../unenforceable.ts'
import { answerHook } from './answer.ts'
import { cursor } from './cursor.ts'
import { MOMENTS } from './host.ts'
import { hostNamed } from './hosts.ts'
import { ALL_PROJECTS, type Project, projectAt, projectFor } from './projects.ts'
import { mayNeedOthers } from './user.ts'

type ToolNames = readonly string[] | undefined

/** A policy file that has passed every check. */
interface CachedPolicy {
  readonly texts: readonly unknown[]
  readonly input: { readonly tools: Readonly<Record<string, unknown>> }
  readonly hash: string
}

/** For a call, only its tool is compiled, unless rules or approvers make the others matter. A hook has no use for routes. */
async function policyForTools({ input, hash }: CachedPolicy, file: string, named: ToolNames): Promise<Policy> {
  const only = mayNeedOthers(input) ? undefined : named
  const tools = Object.fromEntries(Object.entries(input.tools).filter(([name]) => only?.includes(name) ?? true))
  return Object.freeze({
    ...buildPolicy({ ...input, tools, examples: [], routes: {}, routing: {} }, { file }, await partsFor(input)),
    hash,
    // The files that any tool is denied are kept out of every tool's output.
    written: input as Policy['written'],
  })
}

/** The last parse is used only while the policy's text is exactly the same. It lies in the hook's own folder. */
async function policyIn(folder: string, { policyFile, policyPlace }: Project, tools: ToolNames): Promise<Policy> {
  const cache = join(folder, `${digest(policyPlace).slice(0, 32)}.json`)
  try {
    const cached: CachedPolicy = JSON.parse(readFileSync(cache, 'utf8'))
    const texts = policyTexts(policyFile)
    if (cached.texts[0] === texts[0] && cached.texts[1] === texts[1])
      return await policyForTools(cached, policyPlace, tools)
  } catch {
    // There is no cache yet, or reading the policy afresh will name what is wrong.
  }
  const { texts, input, source } = await readPolicy(policyFile)
  const whole = buildPolicy(input, { ...source, file: policyPlace }, await partsFor(input))
  requireEnforceable(whole, 'hook')
  const parsed = { texts, input: input as CachedPolicy['input'], hash: whole.hash }
  writeCache(cache, () => JSON.stringify(parsed))
  return policyForTools(parsed, policyPlace, tools)
}

/** The arguments come from the installed command. The agent can change the working folder, but none of these. */
export function main(
  folder: string,
  [name = '', moment, policy = '']: readonly string[],
  readMessage?: () => Promise<string>,
): Promise<string> {
  const root = resolve(folder, '../..')
  const host = hostNamed(name)
  const servesAll = policy === ALL_PROJECTS
  return answerHook(
    {
      host,
      moment: MOMENTS.find((one) => one === moment),
      project: (sender, payload) =>
        servesAll ? projectFor(host, root, sender.startFolder(payload)) : projectAt(root, resolve(root, policy)),
      policy: (project, tools) => policyIn(folder, project, tools),
      cursorSettings: join(root, cursor.settings),
    },
    readMessage,
  )
}
