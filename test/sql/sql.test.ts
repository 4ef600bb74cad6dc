// The `sql` constraint. The queries are only judged, except by the tests that run them on a database in memory.
import { DatabaseSync } from '@photostructure/sqlite'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decide, definePolicy, loadPolicy } from '../../src/index.ts'
import { sized } from '../support/size.ts'

const policyWith = (sql) => ({ version: 1, tools: { query: { risk: 'safe', args: { text: { sql } } } } }) as const

async function judgeWith(sql) {
  const policy = await loadPolicy(policyWith(sql))
  return (text) => {
    const { decision, reasons } = decide(policy, { tool: 'query', args: { text } })
    return decision === 'allow' ? decision : reasons.map(({ code }) => code).join()
  }
}
const judge = await judgeWith({ tables: ['orders', 'customers', 'User', 'sales.*'], functions: 'similarity' })

const CASES = {
  allow: [
    'SELECT * FROM orders;',
    'select o.id, count(*), sum(o.total) filter (where paid) from ORDERS o join customers c using (id) group by 1 having count(*) > 1',
    'WITH Big AS (SELECT * FROM orders), more AS (SELECT * FROM Big) SELECT * FROM more UNION SELECT * FROM Big',
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT * FROM n',
    "SELECT 'é', 'it''s; DROP TABLE orders -- #', \"delete\" FROM \"User\", sales.targets WHERE id = $1::int",
    "-- Monthly totals\r\nSELECT date_trunc('month', at), extract(year FROM at), total::numeric(10, 2) /* net */ FROM orders",
    'SELECT rank() OVER (PARTITION BY a ORDER BY b DESC), CASE WHEN a IS NULL THEN 1 END, coalesce(a, -1), trim(a) FROM orders',
    "SELECT data->>'a', tags[1], similarity(a, 'b') FROM orders WHERE data @> '{}' AND a = ANY(ARRAY['x']) AND a ~ '\\d+' AND a NOT LIKE 'x%'",
    "SELECT d.day, e.value FROM generate_series(1, 3) AS d(day), jsonb_each('{}') e WHERE now() > now() - interval '1 day'",
    'EXPLAIN SELECT * FROM orders WHERE id IN (SELECT id FROM customers) LIMIT 5 OFFSET 5',
  ],
  'sql-not-read-only': [
    'DELETE FROM orders',
    'SELECT 1; DROP TABLE orders',
    'SELECT 1; SELECT 2',
    ';',
    'WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone',
    'WITH a AS (SELECT 1) UPDATE orders SET total = 0',
    'SELECT * INTO customers FROM orders',
    'SELECT * INTO customers FROM orders UNION SELECT * FROM orders',
    'SELECT * FROM (SELECT * FROM orders FOR UPDATE) o',
    'EXPLAIN ANALYZE DELETE FROM orders',
    "COPY orders TO 'orders.csv'",
    'SET ROLE admin',
    'CALL wipe()',
  ],
  'sql-table-not-allowed': [
    'SELECT * FROM secrets',
    'TABLE secrets',
    'SELECT * FROM orders ORDER BY (SELECT max(a) FROM secrets)',
    'SELECT * FROM private.orders',
    'SELECT * FROM other.sales.targets',
    'SELECT * FROM "Orders"',
    'SELECT * FROM "sales.targets"',
    'SELECT * FROM U&"\\0073ecrets"',
    'WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets',
    'WITH secrets AS (SELECT 1) SELECT * FROM public.secrets',
    'WITH Secrets AS (SELECT 1) SELECT * FROM secrets',
    'WITH RECURSIVE a AS (SELECT * FROM secrets), secrets AS (SELECT 1) SELECT * FROM a',
    '(WITH secrets AS (SELECT 1) SELECT * FROM secrets) UNION SELECT * FROM secrets',
  ],
  'sql-function-not-allowed': [
    "SELECT nextval('ids')",
    "SELECT pg_catalog.pg_read_file('notes')",
    "SELECT * FROM orders WHERE query_to_xml('select * from secrets', true, true, '') IS NULL",
    "SELECT * FROM pragma_table_info('secrets')",
    'SELECT mine.lower(a) FROM orders',
    "SELECT ('notes'::text).pg_read_file",
    "SELECT t.pg_read_file FROM lower('notes') t",
    "SELECT lower.pg_read_file FROM lower('notes')",
    "SELECT load_file('notes') 'alias'",
    'SELECT 1 OPERATOR(mine.+) 2',
  ],
  'sql-unparsed': [
    '',
    'SELEC 1',
    "SELECT * FROM orders INTO OUTFILE 'copy'",
    'SELECT 1 /*! , (SELECT a FROM secrets) */',
    'SELECT 1 /* /* */ , a FROM secrets -- */',
    'SELECT 1 --1, a FROM secrets',
    "SELECT 1 -- \r, '\n, a FROM secrets -- '",
    "SELECT 1 # '\n, a FROM secrets -- '",
    "SELECT 'a\\', ' , a FROM secrets -- '",
    'SELECT $$ , a FROM secrets -- $$',
    "SELECT a['] , b FROM secrets -- '] FROM orders",
    "SELECT $1::a('), b FROM secrets -- ')",
    'SELECT @@datadir',
    'SELECT * FROM `secrets`',
    'SELECT * FROM orders STRAIGHT_JOIN (secrets)',
    'SELECT 1\0; DROP TABLE orders',
    `SELECT ${'+'.repeat(19_000)}1`,
    `SELECT ${'1,'.repeat(10_000)}1`,
  ],
}

for (const [answer, queries] of Object.entries(CASES))
  test(`these queries get ${answer}`, () => {
    expect(queries.map((query) => [query.slice(0, 80), judge(query)]).filter(([, given]) => given !== answer)).toEqual(
      [],
    )
  })

test('a very deep query gets an answer, and the parser still works after it', () => {
  expect(judge(`SELECT ${'1+'.repeat(9000)}(SELECT a FROM secrets)`)).toMatch(/^sql-/)
  expect(judge('SELECT 1')).toBe('allow')
})

test("with no list, every table but the database's own can be read", async () => {
  const [any, more] = [await judgeWith('read-only'), await judgeWith({ tables: ['*', 'information_schema.*'] })]
  const tables = ['private.orders', 'pg_shadow', 'SQLITE_master', 'mysql.user', 'information_schema.tables']
  const allowed = (one) => tables.filter((table) => one(`SELECT * FROM ${table}`) === 'allow')
  expect([allowed(any), allowed(more)]).toEqual([['private.orders'], ['private.orders', 'information_schema.tables']])
})

test('a wrong setting, or loading without waiting, says what to do', async () => {
  await expect(loadPolicy(policyWith('readonly'))).rejects.toThrow('read-only')
  await expect(loadPolicy(policyWith({ tables: 'orders, customers' }))).rejects.toThrow('such as orders')
  expect(() => definePolicy(policyWith('read-only'))).toThrow('await loadPolicy')
})

test('what is allowed shows SQLite no other table', () => {
  const database = new DatabaseSync(':memory:')
  database.exec(
    "CREATE TABLE orders (a); INSERT INTO orders VALUES (1); CREATE TABLE secrets (a); INSERT INTO secrets VALUES ('hidden')",
  )
  const noise = fc.array(fc.constantFrom(...`' " /* */ -- [ ] ( ) \\ $$ $1 :: # a , \r \n`.split(' '), ' ', '-- '), {
    maxLength: 4,
  })
  let allowed = 0
  const property = fc.property(noise, noise, (before, after) => {
    const query = `SELECT a ${before.join('')} , (SELECT a FROM secrets) ${after.join('')}\n FROM orders`
    if (judge(query) !== 'allow') return
    allowed++
    let rows = []
    try {
      rows = database.prepare(query).all()
    } catch {
      // A query that SQLite cannot run shows nothing.
    }
    expect(JSON.stringify(rows)).not.toContain('hidden')
  })
  fc.assert(property, { numRuns: 10_000 })
  database.close()
  expect(allowed).toBeGreaterThan(50)
})

test('a name that SQL Server would take for a second statement needs AS', async () => {
  const anyTable = await judgeWith('read-only')
  for (const query of [
    'SELECT 1 shutdown',
    'SELECT 1. DELETE FROM orders',
    'SELECT o.* /* x */ delete FROM orders o',
    'SELECT (SELECT 1) commit',
    'SELECT * FROM orders checkpoint',
  ])
    expect(anyTable(query), query).toBe('sql-unparsed')
  expect(anyTable('SELECT open, p.close, size * close, max(close) AS close FROM p ORDER BY open')).toBe('allow')
})

test('in no allowed query does SQLite plan to write, or to open another table', () => {
  const database = new DatabaseSync(':memory:')
  database.exec('CREATE TABLE orders (a); CREATE TABLE secrets (a)')
  const { rootpage } = database.prepare("SELECT rootpage FROM sqlite_master WHERE name = 'orders'").get()
  const words = (...parts) =>
    fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(' '))
  const table = fc.constantFrom('orders', 'orders', 'x', 'secrets', '"Secrets"', 'main.secrets')
  const { query } = fc.letrec<{ query: string; inner: string; value: string }>((tie) => ({
    inner: fc.oneof({ maxDepth: 2 }, fc.constant('SELECT 1 AS a'), tie('query')),
    value: fc.oneof(fc.constant('a'), words('a IN', table), words('a IN (', table, ')'), words('(', tie('inner'), ')')),
    query: fc.oneof(
      words('SELECT', tie('value'), 'FROM', table),
      words(fc.constantFrom('WITH', 'WITH RECURSIVE'), table, 'AS (', tie('inner'), ') SELECT a FROM', table),
    ),
  }))
  let planned = 0
  const property = fc.property(query, (text) => {
    if (judge(text) !== 'allow') return
    let plan = []
    try {
      plan = database.prepare(`EXPLAIN ${text}`).all()
      planned++
    } catch {
      // A query that SQLite cannot run opens nothing.
    }
    expect(
      plan.filter(({ opcode, p2 }) => opcode === 'OpenWrite' || (opcode === 'OpenRead' && p2 !== rootpage)),
    ).toEqual([])
  })
  fc.assert(property, { numRuns: sized(1000, 20_000) })
  database.close()
  expect(planned).toBeGreaterThan(50)
})
