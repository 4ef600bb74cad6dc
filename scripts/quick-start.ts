// Rewrites the bundles of the hook, the command line and the library so that they start sooner.
// Most processes need few of a bundle's modules, word lists, tables and regular expressions.
import { type ESTree, parseSync, transformSync, Visitor } from 'rolldown/utils'
import type { Rolldown } from 'tsdown'

interface Edit {
  readonly start: number
  readonly end: number
  readonly text: string
}

/** The edits are in order and do not overlap. */
function applyEdits(code: string, edits: readonly Edit[]): string {
  const pieces = edits.map(({ start, text }, index) => code.slice(edits[index - 1]?.end ?? 0, start) + text)
  return pieces.join('') + code.slice(edits.at(-1)?.end ?? 0)
}

const programOf = (code: string): ESTree.Program => parseSync('bundle.js', code).program

/** These cost next to nothing to make, and a loop over a large text reads them faster as true constants. */
function isCheap(value: ESTree.Expression): boolean {
  switch (value.type) {
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'UnaryExpression':
      return true
    case 'Literal':
      return !('regex' in value) && String(value.value).length < 100
    case 'BinaryExpression':
      // A sum may be a long string.
      return value.operator !== '+'
    case 'NewExpression':
      return value.callee.type === 'Identifier' && /^(?:Uint|Int)\d+Array$/.test(value.callee.name)
    default:
      return false
  }
}

/** The bundler declares classes, default exports and CommonJS imports with `var`. */
const isBundlersConstant = (name: string, value: ESTree.Expression): boolean =>
  value.type === 'ClassExpression' || /^import_|_default$/.test(name)

/** The expression that computes a constant later. */
function deferred(name: string, value: ESTree.Expression, code: string): string {
  // V8 checks a literal when it reads the file, which is slow if that names a Unicode property.
  if ('regex' in value) return `new RegExp(${JSON.stringify(value.regex.pattern)}, '${value.regex.flags}')`
  const source = code.slice(value.start, value.end)
  // A class takes its name from what it is assigned to.
  return value.type === 'ClassExpression' ? `{ ${name}: ${source} }.${name}` : source
}

/**
 * Makes each top-level constant compute its value when it is first read. So no constant may exist for the side effect
 * of computing it, or depend on when that happens.
 */
export function withLazyConstants(code: string): string {
  const define: Record<string, string> = {}
  const edits: Edit[] = []
  const { body } = programOf(code)
  // An ES module's export cannot be computed when it is read.
  const exported = new Set(
    body
      .flatMap((one) => (one.type === 'ExportNamedDeclaration' ? one.specifiers : []))
      .map(({ local }) => 'name' in local && local.name),
  )
  for (const statement of body) {
    if (statement.type !== 'VariableDeclaration') continue
    const [{ id, init }, ...others] = statement.declarations as [ESTree.VariableDeclarator]
    if (others.length > 0 || id.type !== 'Identifier' || !init || isCheap(init) || exported.has(id.name)) continue
    if (statement.kind !== 'const' && !isBundlersConstant(id.name, init)) continue
    const [value, compute] = [`${id.name}$value`, `${id.name}$compute`]
    // With its declaration gone, the name is a global, and `define` replaces it wherever no inner name hides it.
    define[id.name] = `(${value} ?? ${compute}())`
    const text = `var ${value}; function ${compute}() { return ${value} = ${deferred(id.name, init, code)} }`
    edits.push({ start: statement.start, end: statement.end, text })
  }
  const { code: lazy, errors } = transformSync('bundle.js', applyEdits(code, edits), { define })
  if (errors[0]) throw errors[0]
  return lazy
}

/** The bundler declares a package's or Node's module with `let`. As a constant, it is loaded on first use too. */
const withRequiresAsConstants = (code: string): string =>
  code.replace(
    /^let ([\w$]+) = (require\("[^"]+"\));(?:\n\1 = ([\w$.]+)\(\1(, 1)?\);)?$/gm,
    (_, name, required, wrapper, flag = '') =>
      `const ${name} = ${wrapper ? `${wrapper}(${required}${flag})` : required};`,
  )

/** src/hosts/code-cache.ts passes `__import` in. */
function withImportsAsCalls(code: string): string {
  const edits: Edit[] = []
  new Visitor({
    ImportExpression: ({ start }) => void edits.push({ start, end: start + 'import'.length, text: '__import' }),
  }).visit(programOf(code))
  return applyEdits(code, edits)
}

/** A tag sees an escape as it is written, so a tagged template that will get escapes becomes a plain call of the tag. */
function withTagsAsCalls(code: string): string {
  const edits: Edit[] = []
  new Visitor({
    TaggedTemplateExpression({ quasi: { start, end, quasis, expressions } }) {
      const raw = quasis.map(({ value }) => value.raw)
      if (/^\p{ASCII}*$/u.test(raw.join(''))) return
      const cooked = quasis.map(({ value }) => value.cooked)
      let text = `((Object.assign(${JSON.stringify(cooked)},${JSON.stringify({ raw })})`
      let from = start
      for (const expression of expressions) {
        edits.push({ start: from, end: expression.start, text: `${text}),(` })
        text = ''
        from = expression.end
      }
      edits.push({ start: from, end, text: `${text}))` })
    },
  }).visit(programOf(code))
  // One template may stand inside another.
  edits.sort((a, b) => a.start - b.start)
  return applyEdits(code, edits)
}

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** Node reads ASCII as it is, whereas one other character makes it decode the whole file and double its size. */
export const inAscii = (code: string): string =>
  // A backslash before such a character means nothing, but would cancel the escape's own.
  withTagsAsCalls(code).replace(/\\\\|\\?([\u0080-\uffff])/g, (all, unit) => (unit ? escaped(unit) : all))

/** src/hosts/code-cache.ts compiles the file as this function. To add the wrapper there would copy the whole text once more. */
const asFunction = (code: string): string => `(function (exports, require, __filename, __import) {${code}\n})`

export const quickStart: Rolldown.Plugin = {
  name: 'quick-start',
  renderChunk: (code) => withLazyConstants(withRequiresAsConstants(withImportsAsCalls(code))),
  // After the minifier, which would undo the escapes.
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) if (chunk.type === 'chunk') chunk.code = asFunction(inAscii(chunk.code))
  },
}
