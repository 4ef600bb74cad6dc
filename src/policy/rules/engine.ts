// The one place that uses the CEL library: it parses conditions, and evaluates their translations.
import type { ASTNode, Environment } from '@marcbachmann/cel-js'
import {
  ConditionError,
  type Evaluation,
  FUNCTIONS,
  fail,
  MissingCall,
  MissingRecord,
  spendSteps,
} from './functions.ts'
import { syntaxAdvice } from './habits.ts'
import type { Translation } from './translate.ts'
import type { OwnerRule } from './types.ts'

/** The library's exports. It is passed in, so that a policy with no rules need not load it. */
export interface CelLibrary {
  readonly Environment: typeof Environment
}

/** The library's side of a macro. */
interface Checker {
  check(node: ASTNode, context: unknown): unknown
  getType(name: string): unknown
}
interface Evaluator {
  run(node: ASTNode, context: unknown): unknown
}

/** The result types that CEL's own methods and operators need to know. Any other is found at run time. */
const RESULT_TYPES: Readonly<Record<string, string>> = {
  equal: 'bool',
  less: 'bool',
  text: 'string',
  date: 'google.protobuf.Timestamp',
}

/** The library's error for a syntax mistake ends with a drawing of the line, which a list of problems has no room for. */
function inOneLine(error: unknown, source = ''): Error {
  const { summary, range } = error as { summary?: string; range?: { start: number } }
  const advice = range && syntaxAdvice(source, range.start)
  if (advice) return new Error(`It cannot be read at character ${range.start + 1}. ${advice}`)
  return summary ? new Error(`${summary}${range ? `, at character ${range.start + 1}` : ''}.`) : (error as Error)
}

export class Engine {
  readonly #environment: Environment
  /** Evaluation never awaits, so there is one at a time. */
  #run: Evaluation | undefined

  constructor({ Environment }: CelLibrary) {
    this.#environment = new Environment({ homogeneousAggregateLiterals: false, limits: { maxDepth: 1000 } })
    for (const [name, implementation] of Object.entries(FUNCTIONS)) this.#register(name, implementation as never)
  }

  /** As a macro, because a function's call would first work out the type of each argument, which takes longer than the rest. */
  #register(name: string, implementation: (run: Evaluation, ...values: unknown[]) => unknown): void {
    const type = RESULT_TYPES[name] ?? 'dyn'
    const signature = `_${name}(${Array(implementation.length - 1).fill('ast')}): ${type}`
    this.#environment.registerFunction(signature, ({ args }: { args: ASTNode[] }) => {
      const [a, b, c] = args as [ASTNode, ASTNode?, ASTNode?]
      return {
        async: false,
        typeCheck(checker: Checker, _: unknown, context: unknown): unknown {
          for (const node of args) checker.check(node, context)
          return checker.getType(type)
        },
        evaluate: (evaluator: Evaluator, _: unknown, context: unknown): unknown =>
          implementation(
            this.#run as Evaluation,
            evaluator.run(a, context),
            b && evaluator.run(b, context),
            c && evaluator.run(c, context),
          ),
      }
    })
  }

  /** Throws a sentence for the policy's author. */
  parse(source: string): ASTNode {
    try {
      return this.#environment.parse(source).ast
    } catch (error) {
      throw inOneLine(error, source)
    }
  }

  compile({ code, patterns }: Translation): OwnerRule['applies'] {
    const evaluate = this.#environment.parse(code)
    const { error } = evaluate.check()
    if (error) throw inOneLine({ summary: error.summary })
    return (data, trace) => {
      this.#run = { data, trace, patterns }
      try {
        const result = evaluate()
        // `||` and `exists` go on after an error, so the limit is checked once more.
        spendSteps(this.#run, 0)
        return typeof result === 'boolean' ? result : fail('its result is not true or false')
      } catch (error) {
        // The library's own messages may quote a value.
        throw error instanceof ConditionError || error instanceof MissingRecord || error instanceof MissingCall
          ? error
          : new ConditionError('it met a value of a type or in a range that it cannot work with')
      } finally {
        this.#run = undefined
      }
    }
  }
}
