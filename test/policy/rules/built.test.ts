// Rules and `sql` from the built package. Their libraries load only for a policy that uses them.
import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { project } from '../../hosts/hooks/project.ts'
import { scratch } from '../helpers.ts'

const policyWith = (tool) => ({
  version: 1,
  tools: { t: { risk: 'safe', args: { sql: { type: 'string' } }, ...tool } },
})
const PLAIN = policyWith({})
const RULED = policyWith({ rules: { long: { when: 'size(args.sql) > 8', then: 'deny' } } })
const WITH_SQL = policyWith({ args: { sql: { sql: 'read-only' } } })

const ENTRIES = {
  import: `await import('${pathToFileURL('dist/index.js')}')`,
  require: `require(${JSON.stringify(resolve('dist/index.cjs'))})`,
}

/** The debugger's list of scripts shows what was loaded, by `import` or by `require`. */
function run(entry, loader, policy) {
  const script = `(async () => {
    const doorward = ${ENTRIES[entry]}
    const policy = await doorward.${loader}(${JSON.stringify(policy)})
    const decisions = ['SELECT 1', 'DROP TABLE t'].map((sql) => doorward.decide(policy, { tool: 't', args: { sql } }).decision)
    const session = new (require('node:inspector').Session)()
    const loaded = new Set()
    session.connect()
    session.on('Debugger.scriptParsed', ({ params }) => loaded.add(/node_modules.*(cel-js|libpg-query)/.exec(params.url)?.[1]))
    session.post('Debugger.enable')
    console.log([...decisions, ...[...loaded].filter(Boolean)].join(' '))
  })()`
  return execFileSync(process.execPath, [`${scratch({ 'run.cjs': script })}/run.cjs`], {
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim()
}

test.each(Object.keys(ENTRIES))('through %s, a policy loads only the libraries that it needs', (entry) => {
  expect(run(entry, 'loadPolicy', PLAIN)).toBe('allow allow')
  expect(run(entry, 'loadPolicy', RULED)).toBe('allow deny cel-js')
  expect(run(entry, 'loadPolicy', WITH_SQL)).toBe('allow deny libpg-query')
})

// Before Node 20.19, `require` cannot load the CEL library, and the error says to use loadPolicy.
test.runIf(process.features.require_module).each(Object.keys(ENTRIES))(
  'through %s, definePolicy takes rules',
  (entry) => {
    expect(run(entry, 'definePolicy', RULED)).toBe('allow deny cel-js')
  },
)

test('the installed hook applies rules and sql, in a project with no packages', async () => {
  const { editPolicy, send, call } = await project('claude-code', { byCommand: true })
  for (const policy of [RULED, WITH_SQL]) {
    editPolicy(() => JSON.stringify(policy))
    const denies = async (sql) =>
      (await send('PreToolUse', call('t', { sql })))?.hookSpecificOutput?.permissionDecision === 'deny'
    expect([await denies('SELECT 1'), await denies('DROP TABLE t')]).toEqual([false, true])
  }
})
