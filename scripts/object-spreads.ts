// In Node 20, an object literal that starts with a spread and then adds a field, such as `{ ...call, status }`, gets a
// hidden class of its own each time. Making it takes ten times as long as usual, and no code that reads it can be
// optimised. With an empty spread in front the literal means the same, and V8 builds it in the ordinary way.
import { parseSync, Visitor } from 'rolldown/utils'
import type { Rolldown } from 'tsdown'

export function withoutLeadingSpreads(code: string): string {
  const starts: number[] = []
  new Visitor({
    ObjectExpression({ start, properties }) {
      if (properties.length > 1 && properties[0]?.type === 'SpreadElement') starts.push(start + 1)
    },
  }).visit(parseSync('chunk.js', code).program)
  return [0, ...starts].map((start, index) => code.slice(start, starts[index])).join(' ...{},')
}

/** It runs last, because the bundler's own clean-up would take the empty spreads out again. */
export const quickSpreads: Rolldown.Plugin = {
  name: 'quick-spreads',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle))
      if (chunk.type === 'chunk' && /\.c?js$/.test(chunk.fileName)) chunk.code = withoutLeadingSpreads(chunk.code)
  },
}
