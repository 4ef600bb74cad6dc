// Works out where `git push` would push, so that a rule about a branch holds however the push is spelt.
import type { Findings } from './findings.ts'
import type { Command, Push } from './parsed.ts'
import { destinationOf, isCurrentBranch, REMOTE_NAME } from './refspec.ts'
import { configOf, currentBranch, repositoryAround } from './repository.ts'

/** The refspecs that git uses, once its settings have filled in what the command leaves out. */
function effectiveRefspecs(typed: readonly string[], remote: string, config: (key: string) => string[]): string[] {
  const configured = config(`remote.${remote}.push`)
  const mode = config('push.default').at(-1) ?? ''
  if (/^(?:true|yes|on|1)$/i.test(config(`remote.${remote}.mirror`).at(-1) ?? '')) return ['+*:*']
  if (typed.length === 0) return configured.length > 0 ? configured : [mode === 'matching' ? ':' : 'HEAD']
  return typed.map((refspec) => {
    if (refspec.includes(':')) return refspec
    const branch = destinationOf(refspec)
    for (const mapping of configured) {
      const [start = '', end] = destinationOf(mapping.split(':')[0] ?? '').split('*')
      if (end === undefined ? branch === start : branch.startsWith(start) && branch.endsWith(end))
        return mapping.replaceAll('*', () => branch.slice(start.length, branch.length - (end?.length ?? 0)))
    }
    const upstream = /^(?:upstream|tracking)$/.test(mode) && config(`branch.${branch}.merge`).at(-1)
    return upstream ? `${refspec}:${upstream}` : refspec
  })
}

export function resolvePush({ operands, cwd }: Command, findings: Findings): Push {
  const [named, ...typed] = operands
  const repository = repositoryAround(cwd)
  const branch = repository && currentBranch(repository)
  const config = configOf(repository)
  const setting = (key: string, section = `branch.${branch}`): string | undefined => config(`${section}.${key}`).at(-1)
  const remote = named ?? setting('pushremote') ?? setting('pushdefault', 'remote') ?? setting('remote') ?? 'origin'
  const refspecs = effectiveRefspecs(typed, remote, config)
  const destinations = refspecs.map(destinationOf)
  if (typed.length === 0 || destinations.some(isCurrentBranch)) {
    findings.readsHead = true
    if (repository && !branch) findings.applyDefault()
  }
  // A pattern, or a lone colon, pushes every branch that matches.
  if (destinations.some((name) => name === '' || name.includes('*'))) findings.applyDefault()
  // A rule can cover a forced push or a deletion only if the command spells it out.
  const isTyped = (sign: string): boolean => typed.some((refspec) => refspec.startsWith(sign))
  if (refspecs.some(([sign = '']) => '+:'.includes(sign) && !isTyped(sign))) findings.applyDefault()
  // With `push.default = upstream`, a push that names no branch goes to the upstream one.
  const upstream = typed.length === 0 ? setting('merge') : undefined
  const names = destinations.flatMap((name) => (isCurrentBranch(name) ? (branch ?? []) : name))
  const branches = [...new Set(upstream ? [...names, destinationOf(upstream)] : names)]
  return {
    remote,
    branches,
    renames: typed.some((refspec) => /.:/.test(refspec)),
    mustBeNamed: [...(REMOTE_NAME.test(remote) ? [] : [remote]), ...branches.filter(findings.settings.isProtected)],
  }
}
