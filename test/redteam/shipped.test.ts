// Every policy that ships passes its own red team.
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { HOSTS } from '../../src/hosts/hooks/hosts.ts'
import { starterFor } from '../../src/hosts/hooks/starter.ts'
import { redteam, toText } from '../../src/redteam/index.ts'
import { scratch } from '../cli/run.ts'

const EXAMPLES = readdirSync('examples')
  .map((name) => `examples/${name}/doorward.yaml`)
  .filter((file) => existsSync(file))

async function passes(policy) {
  const report = await redteam({ policy })
  expect(report.ok, toText(report)).toBe(true)
  expect(report.counts.skipped, toText(report)).toBe(0)
}

test('the examples are found', () => expect(EXAMPLES).toContain('examples/notes/doorward.yaml'))

test.each(EXAMPLES)('%s', passes)

test.each(HOSTS)('the starter policy for $name', (host) => {
  const file = join(scratch(), 'doorward.yaml')
  writeFileSync(file, starterFor(host))
  return passes(file)
})
