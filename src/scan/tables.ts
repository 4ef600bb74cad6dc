// The build replaces this file with its result (see tsdown.config.ts), so a published scanner only parses it.
import { compileGrammar } from './compile.ts'
import type { GrammarTables } from './notation.ts'

export const grammarTables = (): GrammarTables => compileGrammar()
