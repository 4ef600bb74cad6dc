// The `sql` constraint. No peer decides whether a query only reads, so the floor is PostgreSQL's parser alone.
import { loadModule, parseSync } from 'libpg-query'
import { decide, loadPolicy } from '../../dist/index.js'
import { compare, type Row } from '../measure.ts'

const SHORT = 'SELECT id, total FROM orders WHERE customer = $1 ORDER BY created DESC LIMIT 20'
const LONG = Array.from(
  { length: 100 },
  (_, at) =>
    `SELECT c.name, sum(o.total) FROM orders o JOIN customers c ON c.id = o.customer WHERE o.shop = ${at} GROUP BY 1`,
).join(' UNION ALL ')

export async function* rows(): AsyncIterable<Row> {
  await loadModule()
  const policy = await loadPolicy({
    version: 1,
    tools: { run_query: { risk: 'safe', args: { query: { sql: { tables: ['orders', 'customers'] } } } } },
  })
  for (const [size, query] of Object.entries({ 'a short query': SHORT, 'a query of 12 KB': LONG })) {
    const check = (): string => decide(policy, { tool: 'run_query', args: { query } }).decision
    if (check() !== 'allow') throw new Error(`The policy refuses ${size}.`)
    const match = { job: `Check ${size}`, through: 'library', peer: 'libpg-query, parsing only', floor: true } as const
    yield await compare(match, check, () => parseSync(query))
  }
}
