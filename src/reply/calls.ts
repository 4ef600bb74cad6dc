// Finds the calls in a reply, and tells those that the model means from those that it only drafts or quotes.
import { isObject } from '../base/json.ts'
import { quoted } from '../base/visible.ts'
import { CALL_LIST, NAME, PRINT, readMarked, readUnmarked, SEPARATOR, toCalls } from './call.ts'
import { anyOf, Cursor } from './cursor.ts'
import { announcesExample } from './example.ts'
import { ANY_OPEN, CALL_FRAGMENT, STRAY_TAG } from './formats.ts'
import { ANSWER_TOKEN, LINE_END, OBJECT_START, refuseEarlyClose } from './prose.ts'
import { REASONING, readPastReasoning, skipReasoning } from './reasoning.ts'
import { catchFault, ReadFault, type RefusedReply } from './refusal.ts'
import type { WrittenCall } from './special-formats.ts'
import { readValue } from './value.ts'

export type CallsReading = { calls: WrittenCall[]; repairs: string[] } | RefusedReply

const LANDMARK = anyOf([/[\n`]|~~~/, ANY_OPEN, REASONING, OBJECT_START], 'g')
const MARKER = anyOf([ANY_OPEN, /"tool_calls"/], '')
const WORDS = /[\p{L}\p{N}_./:-]{1,256}/gu
const CONTROL_TOKEN = anyOf(
  [ANSWER_TOKEN, /<\|start\|>assistant|<\|channel\|>\w+|<[|｜][\w▁]{1,32}[|｜]>|<\/s>|<end_of_turn>/],
  'y',
)
const FENCE = /(`{3,}|~{3,})[\w-]*|`{1,2}/y
const FENCE_RUN = /`{3,}|~{3,}/g
const REST_OF_LINE = /[ \t]*(?:[\r\n]|$)/y
const INLINE_CODE = /``[^\n]{1,2000}?``|`[^`\n]*`|`/y
const BLOCK_QUOTE = />.*/y
const STARTS_LINE = /(?<=(?:^|\n)[ \t]*)/y
const MENTIONED_TAG = /<[^<>]{1,32}>(?:[.,;:)"']| +\p{L}{1,64}[ .,])/uy
const ARGUMENTS = /\s*\{|\(\s*(?:\)|$|[\p{L}_$][\p{L}\p{N}_$-]{0,255}\s*(?:=|$))/uy
const POSITIONAL = /\(\s*["'{[\d-]/y
const PAREN = /\(/y
const NEXT_CALL = new RegExp(`\\[?${NAME.source}(?:\\(|\\s*\\{)`, 'uy')
const SENTENCE_END = /[.!?。！？]$/
const RESULT = /^Observation:|<\|?tool_response>/
/** Braces in a sentence, such as `{port: 80, host: local}`. They need not be JSON, and are too flat to wrap a call. */
const FLAT_BRACES = /\{(?:[^{}"'\n]|"[^"\\\n]*"|'[^'\\\n]*'){0,200}\}/y
const CUT_TAIL =
  /(?:<[^\s<>]*|<\|action_start\|> ?|\[[\w.]*|\{\s*\w*|<\|(?:start|channel|open|close)\|>[\w ]*|(?:^|\n)(?:`[`\w]*(?<!`{3})|Action(?::[^\n]*(?:\n[\w ]*)?)?))$/

/** Reads the tool calls that a model wrote as text. Prose, and calls that are only quoted, give none. */
export function readCalls(text: string, tools: readonly string[]): CallsReading {
  return catchFault(text, () => {
    const known = new Set(tools)
    const cursor = new Cursor(text)
    let calls: WrittenCall[]
    try {
      calls = readPastReasoning(cursor, () => new CallScanner(cursor, known).run())
    } catch (fault) {
      // Broken JSON in a reply that has nothing to do with tools is only text.
      if (!(fault instanceof ReadFault) || fault.code === 'truncated' || concernsTools(text, known)) throw fault
      calls = []
    }
    const unknown = calls.find(({ name }) => !known.has(name))
    if (unknown) throw new ReadFault('unknown-tool', quoted(unknown.name))
    return { calls, repairs: calls.length ? cursor.repairs : [] }
  })
}

function concernsTools(text: string, tools: ReadonlySet<string>): boolean {
  if (MARKER.test(text) || new Cursor(text.trimStart()).sees(CALL_LIST)) return true
  for (const [word] of text.matchAll(WORDS)) if (tools.has(word)) return true
  return false
}

/** What has been found since the reasoning ended. */
class CallFindings {
  calls: WrittenCall[] = []
  /** The latest stretch of prose, and where the latest call ended. */
  prose = ''
  callEnd = 0
  /** The reply opens with a code fence, so its calls are examples if any prose follows. */
  fenced = false
  /** Calls past this count began in mid-sentence, and are examples if the sentence goes on. */
  inlineFrom: number | undefined
  /** The model has made up a tool's result, so any later call may depend on something false. */
  inventedResult = false
  ambiguous = false
  /** A piece of a call stands in the prose, so the calls that were read may be only part of the plan. */
  leftover = false
}

class CallScanner {
  private readonly cursor: Cursor
  private readonly tools: ReadonlySet<string>
  private findings = new CallFindings()
  /** Prose comes earlier on this line. */
  private inline = false
  /** The marks of the code fence that opened the reply, until it closes. */
  private fence = ''

  constructor(cursor: Cursor, tools: ReadonlySet<string>) {
    this.cursor = cursor
    this.tools = tools
  }

  run(): WrittenCall[] {
    const { cursor } = this
    for (cursor.next(); !cursor.done; cursor.next()) {
      if (cursor.sees(STARTS_LINE)) {
        this.inline = false
        this.findings.inlineFrom = undefined
      }
      this.step()
    }
    const { calls, ambiguous, leftover, prose } = this.findings
    if (calls.length && this.endsInCut()) throw new ReadFault('truncated')
    if (ambiguous || (leftover && calls.length)) throw new ReadFault('ambiguous-call')
    if (prose) cursor.repair('surrounding-text')
    return calls
  }

  /** Forgets what was found so far, which has turned out to be reasoning. */
  private restart(): void {
    this.findings = new CallFindings()
    this.inline = false
    this.fence = ''
    this.cursor.repairs = []
  }

  private step(): void {
    const { cursor, findings } = this
    const start = cursor.at
    const reasoning = skipReasoning(cursor)
    if (reasoning === 'before') this.restart()
    if (reasoning) return
    if (cursor.sees(ANY_OPEN) && !(this.inline && cursor.sees(MENTIONED_TAG))) this.addMarked(readMarked(cursor))
    else if (cursor.skip(CONTROL_TOKEN) || (findings.calls.length && !this.inline && cursor.skip(SEPARATOR))) return
    else if (cursor.sees(FENCE)) this.code()
    else if (this.inline && cursor.skip(FLAT_BRACES)) this.addData(start)
    else if (cursor.sees(OBJECT_START)) this.json()
    else if (!this.inline && this.seesBareCall()) {
      const listed = cursor.sees(CALL_LIST)
      this.addBare(readUnmarked(cursor), start, listed)
    } else this.words()
  }

  private words(): void {
    const { cursor, findings } = this
    const start = cursor.at
    const isQuote = !this.inline && cursor.skip(BLOCK_QUOTE)
    if (!isQuote) cursor.at++
    cursor.seek(LANDMARK)
    this.addProse(start)
    findings.leftover ||= !isQuote && !this.fence && CALL_FRAGMENT.test(findings.prose)
  }

  private seesBareCall(): boolean {
    const { cursor } = this
    if (cursor.sees(CALL_LIST)) return true
    const start = cursor.at
    cursor.skip(PRINT)
    const name = cursor.take(NAME)?.[0]
    // Right after a call, anything shaped like a call counts as one. Skipping it would run only part of the plan.
    const expected = this.findings.calls.length > 0 && !this.findings.prose
    const shaped = cursor.sees(ARGUMENTS) || (!this.findings.prose && cursor.sees(expected ? PAREN : POSITIONAL))
    const found = name !== undefined && shaped && (expected || this.tools.has(name))
    cursor.at = start
    return found
  }

  /** JSON is read even where it is only data, so that a tag inside one of its strings stays data. */
  private json(): void {
    const { cursor } = this
    const start = cursor.at
    const value = readValue(cursor)
    const wrapped = isObject(value) && 'tool_calls' in value
    const calls = wrapped || !this.inline ? toCalls(value, cursor, false) : undefined
    if (calls) refuseEarlyClose(cursor)
    if (calls && wrapped) this.addMarked(calls)
    else if (calls) this.addBare(calls, start, true)
    else this.addData(start)
  }

  /** A call in a code fence or backticks is only quoted, unless the reply holds nothing else. */
  private code(): void {
    const { cursor, findings } = this
    const start = cursor.at
    const [marks = '', block] = cursor.take(FENCE) ?? []
    if (marks === this.fence) {
      this.fence = ''
      findings.callEnd = cursor.at
    } else if (this.fence) {
      if (cursor.done && findings.calls.length) throw new ReadFault('truncated')
      this.addProse(start)
    } else if (!findings.prose && (!findings.calls.length || findings.fenced)) {
      this.fence = block ?? marks
      findings.fenced = true
    } else {
      if (block) this.skipFence(block)
      else {
        cursor.at = start
        cursor.skip(INLINE_CODE)
      }
      this.addProse(start)
    }
  }

  private skipFence(fence: string): void {
    const { cursor } = this
    const oneLine = !cursor.sees(REST_OF_LINE)
    for (let run = cursor.take(FENCE_RUN); run; run = cursor.take(FENCE_RUN))
      if (run[0].startsWith(fence) && (oneLine || cursor.sees(REST_OF_LINE))) return
    if (this.findings.calls.length) throw new ReadFault('truncated')
    cursor.at = cursor.text.length
  }

  private addMarked(calls: WrittenCall[]): void {
    const { findings } = this
    if (this.fence && findings.prose) return
    if (announcesExample(findings.prose)) return
    if (this.inline && !SENTENCE_END.test(findings.prose.slice(-1))) findings.inlineFrom ??= findings.calls.length
    this.add(calls)
  }

  /** With no tag to mark it, a call must open the reply, and only a `bracketed` one may have an explanation below. */
  private addBare(calls: WrittenCall[], start: number, bracketed: boolean): void {
    const { cursor, findings } = this
    const { at } = cursor
    cursor.skip(SEPARATOR)
    cursor.next()
    const last = cursor.done || cursor.sees(FENCE) || cursor.sees(CONTROL_TOKEN)
    const followed = cursor.sees(OBJECT_START) || this.seesNextCall(calls)
    cursor.at = at
    const ownLine = followed || last || cursor.sees(LINE_END)
    if (!findings.prose && (last || followed || (bracketed && ownLine))) {
      this.add(calls)
      return
    }
    const meant = ownLine && !this.fence && !announcesExample(findings.prose)
    if (findings.calls.length || (meant && calls.some(({ name }) => this.tools.has(name)))) findings.ambiguous = true
    this.addProse(start)
  }

  private seesNextCall(calls: WrittenCall[]): boolean {
    return calls.length > 0 && (this.cursor.sees(NEXT_CALL) || this.cursor.sees(ANY_OPEN))
  }

  private add(calls: WrittenCall[]): void {
    const { findings } = this
    if (findings.inventedResult) findings.ambiguous = true
    for (const call of calls) findings.calls.push(call)
    findings.callEnd = this.cursor.at
  }

  /** After a call, JSON that looks much like another one is a call that went wrong. */
  private addData(start: number): void {
    const { findings } = this
    const follows = findings.calls.length > 0 && !announcesExample(findings.prose)
    this.addProse(start)
    findings.leftover ||= follows && CALL_FRAGMENT.test(findings.prose)
  }

  private addProse(start: number): void {
    const { cursor, findings } = this
    findings.prose = cursor.text.slice(start, cursor.at).trimEnd()
    this.inline = true
    if (findings.calls.length)
      findings.calls.length = findings.fenced ? 0 : (findings.inlineFrom ?? findings.calls.length)
    findings.fenced = false
    findings.inlineFrom = undefined
    if (!findings.calls.length) return
    findings.inventedResult ||= RESULT.test(findings.prose)
    findings.leftover ||= STRAY_TAG.test(findings.prose)
  }

  /** Whether the reply ends in the first characters of a further call. */
  private endsInCut(): boolean {
    const tail = this.cursor.text.slice(this.findings.callEnd).trim().slice(-300)
    if (!tail) return false
    const line = tail.slice(tail.lastIndexOf('\n') + 1).replace(/^[\s,;]+/, '')
    return CUT_TAIL.test(tail) || [...this.tools, 'Action'].some((name) => name.startsWith(line))
  }
}
