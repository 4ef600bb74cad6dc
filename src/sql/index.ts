// The `sql` constraint: one query that only reads, and only from the listed tables.
import { isObject } from '../base/json.ts'
import { type Constraint, Violation } from '../policy/constraints/constraint.ts'
import { about, choice, either, oneOrMore, refine, type Setting, section, text } from '../policy/setting.ts'
import { pureFunctions } from './functions.ts'
import { type QualifiedName, usesOf } from './query.ts'
import { hidesStatement, readsAlike } from './spelling.ts'

/** PostgreSQL's own parser, as WebAssembly. It is passed in, so that a policy with no `sql` need not load it. */
export type SqlParser = Pick<typeof import('libpg-query'), 'loadModule' | 'parseSync'>

const LONGEST_QUERY = 20_000
/** The database's own tables, which hold password hashes, settings and other people's queries. */
const SYSTEM_NAME = /^(?:pg_|sqlite_|pragma_|(?:information_schema|performance_schema|mysql|sys|dbstat)$)/i

const TOO_LONG = new Violation('sql-unparsed', `is longer than ${LONGEST_QUERY} characters.`)
const UNPARSED = new Violation(
  'sql-unparsed',
  "is not valid SQL. Write it in PostgreSQL's syntax, with $1 for a parameter.",
)
const AMBIGUOUS = new Violation(
  'sql-unparsed',
  'holds something that databases read differently. Leave out comments, backticks, #, variables, dollar quotes and a backslash before a quote, and close every quote.',
)
const BARE_ALIAS = new Violation(
  'sql-unparsed',
  'has a name that some databases read as the start of another statement. Put AS before each alias, and quote names such as "close".',
)
const NOT_ONE = new Violation('sql-not-read-only', 'must be exactly one statement.')
const WRITES = new Violation('sql-not-read-only', 'must be a plain SELECT that changes and locks nothing.')
const TABLE = new Violation(
  'sql-table-not-allowed',
  'reads a table that is not allowed.',
  'To allow it, list it under sql.tables.',
)
const FUNCTION = new Violation(
  'sql-function-not-allowed',
  'calls a function that is not known to only read. Use standard functions, and name the columns of a function in FROM, as in AS t(x).',
  'To allow it, list it under sql.functions.',
)

const names = (pattern: RegExp, example: string): Setting<string[]> =>
  oneOrMore(
    refine(text, (name, at) =>
      pattern.test(name) ? name : at.fail(`must be a name with no quotes, such as ${example}.`),
    ),
  )

const fields = section({
  access: about('What a query may do. Only read-only exists.', choice('read-only')),
  tables: about(
    "The tables and views that a query may read, such as orders or sales.*. The default is all but the database's own.",
    names(/^(?:[^."'`*,]+\.){0,2}(?:[^."'`*,]+|\*)$/, 'orders, sales.orders or sales.*'),
  ),
  functions: about('More functions that only read.', names(/^(?:[^."'`*,()]+\.)?[^."'`*,()]+$/, 'similarity')),
})
const settings = either(
  isObject,
  fields,
  refine(choice('read-only'), () => ({}) as ReturnType<typeof fields.read>),
)

function isListed(table: QualifiedName, listed: readonly string[]): boolean {
  // A quoted name may hold a dot, and would then pass for a table of another schema.
  if (table.some((part) => /[.*]/.test(part))) return false
  if (listed.includes(table.join('.'))) return true
  if (table.length > 1 && listed.includes([...table.slice(0, -1), '*'].join('.'))) return true
  return listed.includes('*') && !table.some((part) => SYSTEM_NAME.test(part))
}

function refusalOf(
  query: string,
  parser: SqlParser,
  tables: readonly string[],
  functions: ReadonlySet<string>,
): Violation | undefined {
  if (query.length > LONGEST_QUERY) return TOO_LONG
  if (!readsAlike(query)) return AMBIGUOUS
  let parsed: ReturnType<SqlParser['parseSync']>
  try {
    parsed = parser.parseSync(query)
  } catch {
    // The parser's message quotes the query.
    return UNPARSED
  }
  const [first, second] = parsed.stmts ?? []
  if (!first?.stmt || second) return NOT_ONE
  const uses = usesOf(first.stmt, query)
  if (!uses) return WRITES
  if (hidesStatement(query)) return BARE_ALIAS
  if (!uses.tables.every((table) => isListed(table, tables))) return TABLE
  // The parser puts pg_catalog before the functions that have a syntax of their own, such as EXTRACT.
  const isKnown = (name: QualifiedName): boolean =>
    !name.some((part) => part.includes('.')) && functions.has(name.join('.').replace(/^pg_catalog\./, ''))
  return uses.functions.every(isKnown) ? undefined : FUNCTION
}

/** Without a parser, the keyword is known, but a policy that uses it does not load. */
export const sqlKeyword = (parser?: SqlParser): Setting<Constraint> =>
  refine(settings, ({ tables = ['*'], functions = [] }, at): Constraint => {
    if (!parser)
      return at.fail(
        'needs a parser that cannot be loaded without waiting. Load this policy with `await loadPolicy(policy)`.',
      )
    const known = new Set([...pureFunctions(), ...functions])
    return { types: ['string'], judge: (query) => refusalOf(String(query), parser, tables, known) ?? query }
  })

/** Whether a policy's data, not yet checked, has this keyword. An argument that is only named sql does not count. */
export function usesSql(input: unknown): boolean {
  const valuesOf = (mapping: unknown): unknown[] => (isObject(mapping) ? Object.values(mapping) : [])
  const specs = new Set(
    valuesOf(isObject(input) && input.tools).flatMap((tool) => valuesOf(isObject(tool) && tool.args)),
  )
  for (const spec of specs) {
    if (!isObject(spec)) continue
    if ('sql' in spec) return true
    for (const part of [spec.items, ...valuesOf(spec.properties)]) specs.add(part)
  }
  return false
}
