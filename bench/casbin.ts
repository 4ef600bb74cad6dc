// casbin as a peer: a list of tools, each with one condition on its argument.
import { createRequire } from 'node:module'
import type { Enforcer } from 'casbin'

// Its CommonJS build is the faster of the two.
export const casbin: typeof import('casbin') = createRequire(import.meta.url)('casbin')

/** The model's text. `condition` compares the argument, `r.value`, with the tool's `p.limit`. */
export const casbinModel = (condition: string): string => `
[request_definition]
r = tool, value
[policy_definition]
p = tool, limit
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.tool == p.tool && ${condition}`

/** Ask it with `enforceSync(tool, value)`. */
export async function casbinEnforcer(tools: string[], condition: string, limit: string): Promise<Enforcer> {
  const enforcer = await casbin.newEnforcer(casbin.newModelFromString(casbinModel(condition)))
  await enforcer.addPolicies(tools.map((tool) => [tool, limit]))
  return enforcer
}
