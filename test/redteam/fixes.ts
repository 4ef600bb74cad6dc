import { expect } from 'vitest'
import { parse } from 'yaml'
import { redteam, toText } from '../../src/redteam/index.ts'
import { sized } from '../support/size.ts'

/** Applies each distinct fix by itself. Every case that printed it must then pass under the same id. */
export async function expectFixesToWork(written, report, save = (policy) => policy) {
  const holes = report.results.filter(({ fix }) => fix)
  expect(holes).not.toEqual([])
  const fixes = [...new Map(holes.map(({ fix }) => [fix.line, fix.settings]))]
  for (const [line, settings] of fixes.slice(0, sized(1, fixes.length))) {
    const policy = structuredClone(written)
    for (const { path, value } of settings) {
      expect(toText(report)).toContain(value ? `${path.join('.')}: ${value}` : `remove ${path.join('.')}`)
      let holder = policy
      for (const key of path.slice(0, -1)) holder = holder[key] ??= {}
      if (value) holder[path.at(-1)] = parse(value)
      else delete holder[path.at(-1)]
    }
    const { results } = await redteam({ policy: save(policy) })
    for (const { id } of holes.filter(({ fix }) => fix.line === line)) {
      const after = results.find((one) => one.id === id)
      expect(after?.status, `${id} after ${line}: ${after?.detail}`).toBe('passed')
    }
  }
}
