// Puts the scanners together: what one redactor looks for, in a whole text or in a stream.
import { DoorwardError } from '../base/error.ts'
import type { Steps } from '../base/slices.ts'
import type { Finder, Span } from '../base/span.ts'
import { azureSecretScanner } from './azure-secrets.ts'
import { patternScanner, secretScanner } from './custom.ts'
import { keyScanner } from './keys.ts'
import { Labels } from './labels.ts'
import { LineScanner } from './lines.ts'
import { NormalizedText, needsNormalizing, normalizing } from './normalize.ts'
import { checkOptions, chosenTypes, exceptions, type RedactorOptions, TYPES } from './options.ts'
import { merge } from './placeholders.ts'
import { HIDDEN, type SpanScanner, STEP } from './rule.ts'
import { RuleScanner } from './scanner.ts'
import { rulesWhere } from './triggers.ts'

/**
 * Runs several scanners as one. A span is passed on only once all of them have read past its start. Where two find
 * the same value, the earlier scanner thus names its type, however a stream is split.
 */
function together(scanners: readonly SpanScanner[]): SpanScanner {
  const held = scanners.map((): Span[] => [])
  return {
    scan(text, offset, last, spans) {
      let settled = offset + text.length
      scanners.forEach((scanner, index) => {
        settled = Math.min(settled, scanner.scan(text, offset, last, held[index] as Span[]))
      })
      held.forEach((found, index) => {
        if (found.length === 0) return
        for (const span of found) if (span.start < settled) spans.push(span)
        held[index] = found.filter((span) => span.start >= settled)
      })
      return settled
    },
  }
}

/** Where each step ends. What a scanner holds back it reads again, so the steps grow while it does. */
const nextStop = (stop: number, settled: number, text: string): number =>
  Math.min(text.length, stop + STEP + ((stop - settled) >> 2))

/** The rules are several times as fast on a whole text as on a stream. The other scanners get it as a stream. */
function* scanInSteps(scanner: SpanScanner, text: string, found: (span: Span) => void): Steps<void> {
  for (let stop = 0, settled = 0; stop < text.length; ) {
    stop = nextStop(stop, Math.min(stop, settled), text)
    const spans: Span[] = []
    settled =
      scanner instanceof RuleScanner
        ? scanner.scan(text, 0, true, spans, stop)
        : scanner.scan(text.slice(0, stop), 0, stop === text.length, spans)
    spans.forEach(found)
    yield
  }
}

export class Detector {
  readonly labels: Labels
  readonly #options: RedactorOptions
  readonly #types: ReadonlySet<string>
  readonly #rules: number
  readonly #isExcepted: ((value: string) => boolean) | undefined
  readonly #patterns: (() => SpanScanner)[]
  readonly #secrets: (() => SpanScanner) | undefined

  constructor(options: RedactorOptions) {
    checkOptions(options)
    const { patterns = {}, except = [], secrets = [] } = options
    this.#options = options
    this.#types = chosenTypes(options)
    this.#rules = rulesWhere(({ exceptionTo, type = exceptionTo }) => !type || this.#types.has(type))
    this.#isExcepted = except.length > 0 ? exceptions(except) : undefined
    this.#patterns = Object.entries(patterns).map(([type, source]) => patternScanner(type, source))
    this.#secrets = secrets.length > 0 ? secretScanner(secrets) : undefined
    this.labels = new Labels(this.#rules)
  }

  /** For one stream. The application's own patterns and secrets may be written for either form of the text. */
  scanner(): SpanScanner {
    const all = normalizing(together(this.#allScanners().map((scanner) => this.#withExceptions(scanner))))
    const own = this.#ownScanners().map((scanner) => this.#withExceptions(scanner))
    return own.length > 0 ? together([all, ...own]) : all
  }

  /** Sorted, and not overlapping. `known` are spans from elsewhere, as `knownSpans` gives them. */
  find(text: string, known: readonly Span[] = []): Span[] {
    requireText(text)
    const spans: Span[] = []
    if (needsNormalizing(text)) this.scanner().scan(text, 0, true, spans)
    else for (const scanner of this.#allScanners(text)) this.#scanWithExceptions(scanner, text, 0, true, spans)
    for (const span of known) spans.push(span)
    return spans.length > 0 ? merge(spans).filter((span) => span.type !== HIDDEN) : spans
  }

  /** What the scanners find in a long text, not yet merged. */
  *findInSteps(text: string): Steps<Span[]> {
    const normalized = new NormalizedText()
    for (let stop = STEP; stop < text.length + STEP; stop += STEP) {
      normalized.append(text.slice(0, stop), 0, stop >= text.length)
      yield
    }
    const spans: Span[] = []
    for (const scanner of this.#allScanners(normalized.text))
      yield* scanInSteps(scanner, normalized.text, (span) => {
        if (this.#counts(span, normalized.text, 0, scanner)) spans.push(normalized.originalSpan(span))
      })
    for (const scanner of normalized.text === text ? [] : this.#ownScanners())
      yield* scanInSteps(scanner, text, (span) => {
        if (this.#counts(span, text, 0, scanner)) spans.push(span)
      })
    return spans
  }

  /** What a field's label and a finder's spans add to the scan of a text. */
  knownSpans(text: string, label: string, found: readonly Span[] = []): Span[] {
    const labelled = label && this.labels.find(label, text)
    return (labelled ? [labelled, ...found] : found).filter((span) => this.#counts(span, text, 0))
  }

  async runFinder(finder: Finder, text: string): Promise<Span[]> {
    requireText(text)
    const spans = await finder(text)
    if (!spans.every(({ type, start, end }) => type && start >= 0 && start <= end && end <= text.length))
      throw new DoorwardError(
        'bad-span',
        'The finder gave a span with no type, or outside the text. Check its offsets.',
      )
    // `only` has no name for places, so they go with addresses.
    const isChosen = (type: string): boolean =>
      this.#types.has(type === 'PLACE' ? 'ADDRESS' : type) || this.#types.has(type)
    return spans.filter(({ type, start, end }) => start < end && (isChosen(type) || !this.#options.only))
  }

  /** Given the whole text, it leaves out those that can find nothing in it. */
  #allScanners(text?: string): SpanScanner[] {
    const mayHold = (part: string): boolean => text?.includes(part) ?? true
    const scanners: SpanScanner[] = [new RuleScanner(this.#rules)]
    if (mayHold('\n') || mayHold('\r')) scanners.push(new LineScanner(this.labels))
    if (this.#types.has('SECRET')) scanners.push(keyScanner())
    if (this.#types.has('SECRET') && mayHold('~')) scanners.push(azureSecretScanner())
    if (this.#secrets) scanners.unshift(this.#secrets())
    for (const create of this.#patterns) scanners.push(create())
    return scanners
  }

  #ownScanners(): SpanScanner[] {
    const patterns = this.#patterns.map((create) => create())
    return this.#secrets ? [this.#secrets(), ...patterns] : patterns
  }

  #withExceptions(scanner: SpanScanner): SpanScanner {
    return { scan: (text, offset, last, spans) => this.#scanWithExceptions(scanner, text, offset, last, spans) }
  }

  #scanWithExceptions(scanner: SpanScanner, text: string, offset: number, last: boolean, spans: Span[]): number {
    const found: Span[] = []
    const settled = scanner.scan(text, offset, last, found)
    for (const span of found) if (this.#counts(span, text, offset, scanner)) spans.push(span)
    return settled
  }

  /** Only a placeholder of a known type shelters its inside from patterns and registered secrets. */
  #counts({ type, start, end }: Span, text: string, offset: number, scanner?: SpanScanner): boolean {
    if (type !== HIDDEN)
      return scanner?.ignoresExceptions || !this.#isExcepted?.(text.slice(start - offset, end - offset))
    const named = text.slice(start - offset + 1, end - offset - 1).replace(/_[a-z\d]+$/, '')
    return TYPES.includes(named) || Object.hasOwn(this.#options.patterns ?? {}, named)
  }
}

function requireText(text: string): void {
  if (typeof text !== 'string') throw new DoorwardError('bad-input', 'Redaction needs a string. For JSON, use value().')
}
