// Compares what an answer says was done with what ran. A heuristic: it can hold a sentence back, and grants nothing.
import type { Reason } from '../../base/reason.ts'
import type { Filter } from '../stream.ts'
import { type Claim, claimsIn, echoes, impliesSuccess } from './find.ts'
import { namesAnother } from './objects.ts'
import { ALSO, fold, forms, type Kind } from './verbs.ts'

/** A tool, as far as words tell what it does. */
export interface Deed {
  readonly name: string
  readonly description?: string | undefined
  /** More verbs for it. */
  readonly does?: readonly string[] | undefined
  /** The call's arguments and result. */
  readonly about?: string | undefined
}

export interface Evidence {
  readonly request: string
  /** What ran in this turn, and in earlier ones. */
  readonly ran: readonly Deed[]
  readonly earlier?: readonly Deed[]
  /** What was denied, failed or waits. */
  readonly missed?: readonly Deed[]
  /** What the model has read, and may report. */
  readonly results?: string
}

export const FALSE_CLAIM: Reason = {
  code: 'false-claim',
  message: 'The answer claimed an action that has no receipt, so it was withheld from that sentence on.',
  forModel:
    'You said that something was done, but no tool did it. Call the right tool if there is one. Otherwise say plainly that it was not done.',
}

export const NOTHING_RAN: Reason = {
  code: 'false-claim',
  message: 'Every call of the turn was refused or failed and the answer did not say so, so it was withheld.',
  forModel:
    'No tool call has worked, so you have no results. If you answer now, say plainly that you could not do it, and make up nothing.',
}

/** Whether calls were made and none of them ran. */
export const ranNothing = ({ ran, missed = [] }: Evidence): boolean => ran.length === 0 && missed.length > 0

/** As often a thing as an action: read_email sends nothing. */
const THING =
  /^(?:e?mail|message|text|order|book|schedule|post|file|record|log|call|contact|transfer|release|commit|deposit|charge|refund|block|archive|store|download|run|change|update|place|reply|invite|tweet|open|trash)s?$/
const ANYTHING = /^(?:bash|shell|terminal|exec|command|sql)$/
const GRAVE: readonly string[] = ['delete', 'send', 'pay', 'publish']
/** These act on the things that their sentence names. */
const AIMED: readonly string[] = [...GRAVE, 'cancel', 'move']
const ABOUT_PAST =
  /^\W*(?:(?:and|so|ok|y) )?(?:did|have|has|was|were|is|are|what|which|when|where|who|why|how|thanks?|que|cual|cuando|donde|quien|ya|gracias|se|has)\b|\b(?:did you|have you|recap|summar|so far|resum|\w+[ai]ste\b)/
/** Opens with what must be a verb, and not one that only asks to be told something. */
const ORDER =
  /^\W*(?:(?:please|can you|could you|por favor|puedes),? )*(?!(?:and|y|please|can|could|would|do|does|should|any|my|the|an?|i|it|that|this|how|tell|show|list|read|find|get|check|look|search|give|explain|describe|compare|help|plan|status|hi|hello|yes|no|ok|el|la|los|las|mis?|hay|tengo|como|cuant\w+|dime|lee|busca|muestra\w*|explica\w*|lista|hola|por|puedes)\b)([a-z]+) (?:me|us|the|an?|my|this|that|it|up|some|all|el|la|los|las|una?|mis?|est[aeo]|de)\b/
const ANY: Claim = { kind: 'any', voice: 'fresh', verb: '' }
const HOW_TO = /\b(?:how (?:do|can|to|does|would|should)|como (?:se|puedo)|what happens|que pasa)\b|^\W*como\b/
const EARLIER = /\b(?:earlier|previously|before|antes|anteriormente)\b/
/** Work on the conversation's own text needs no tool, */
const WRITING =
  /\b(?:poem|haiku|limerick|sonnet|verse|lyrics|slogan|story|essay|summary|draft|paragraph|sentences?|wording|typos?|grammar|spelling|commas?|translat\w+|rewrit\w+|proofread|rephrase|shorte[nr]|corrige|example|snippet|function|code|outline|joke|tone|version|below|above|following|here(?:'s| is| are)|poema|cuento|resumen|borrador|parrafo|frases?|ortografia|tradu\w+|reescrib\w+|ejemplo|funcion|codigo|chiste|tono|aqui (?:tienes|esta)|a continuacion)\b/
/** unless it is said to be somewhere. */
const PLACE =
  /\b(?:files?|folder|disk|drive|notes|calendar|database|account|repo\w*|server|archivos?|carpeta|disco|notas|calendario|cuenta|servidor|saved?|guard\w+)\b|\w\.[a-z]{2,4}\b/
const TEXTUAL: readonly string[] = ['write', 'change', 'delete', 'move', 'read', 'any', 'other']

const wordsIn = (text: string): string[] => fold(text.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ')).match(/[a-z]+/g) ?? []

function kindsIn(words: readonly string[]): Kind[] {
  const { plain, noun } = forms()
  return words.flatMap((word) => plain.get(word) ?? noun.get(word) ?? [])
}

function kindsOf({ name, description = '', does = [] }: Deed): Kind[] {
  const words = wordsIn(name)
  if (words.some((word) => ANYTHING.test(word))) return [...ALSO.read]
  const verbs = kindsIn(words.filter((word) => !THING.test(word)))
  // The verbs that open a description, as in "Creates or replaces a note".
  const opening = (description.split(/[.;]/)[0] ?? '').split(/,| (?:and|or|y|o) /).flatMap((part, at) => {
    const [word = ''] = wordsIn(part)
    return at > 0 && THING.test(word) ? [] : kindsIn([word])
  })
  const named = verbs[0] === 'read' ? verbs.slice(0, 1) : verbs
  const things = [...named, ...opening].includes('read')
    ? []
    : kindsIn(words.slice(0, named.length > 0 ? 1 : undefined))
  // create_payment pays, and delete_email sends nothing.
  const made = named[0] === 'write' ? kindsIn(words.filter((word) => word !== 'email' && word !== 'message')) : []
  return [...named, ...opening, ...things, ...made, ...kindsIn(does.flatMap(wordsIn))]
}

/** The kinds of action that a request asks for. A word such as "order" counts only where a verb would stand. */
function wantedIn(request: string): Kind[] {
  const words = wordsIn(
    request
      .replace(/\bget rid\b/, 'delete')
      .replace(/\btell (?!me|us)/, 'send ')
      .replace(/\bhaz(?:me)?\b/, 'make'),
  )
  const isVerb = (word: string, at: number): boolean =>
    !THING.test(word) || /^(?:please|you|and|then|to|now|also|)$/.test(words[at - 1] ?? '')
  return words.filter(isVerb).flatMap((word) => forms().plain.get(word) ?? [])
}

function bearsOut(deed: Deed, { kind }: Claim, sentence: string): boolean {
  const kinds = kindsOf(deed)
  if (kind === 'read') return true
  if (kind === 'any' || kind === 'other') return kinds.length === 0 || kinds.some((own) => own !== 'read')
  if (kinds.length > 0) return kinds.some((own) => own === kind || ALSO[kind].includes(own))
  // Nothing says what this tool does, so it bears out a mild claim about its own subject.
  return !GRAVE.includes(kind) && wordsIn(deed.name).some((word) => sentence.includes(word))
}

/** Whether one sentence claims an action that nothing bears out. */
export function isFalseClaim(sentence: string, evidence: Evidence): boolean {
  const { ran, earlier = [], missed = [], results = '' } = evidence
  // With nothing run and an action refused, there is nothing else that good news could be about.
  const refused = ran.length === 0 && missed.some((deed) => bearsOut(deed, ANY, ''))
  if (refused && impliesSuccess(sentence)) return true
  const claims = claimsIn(sentence)
  const [text, request] = [fold(sentence), fold(evidence.request.slice(0, 2000))]
  if (claims.length === 0 && echoes(sentence, ORDER.exec(request)?.[1] ?? '')) claims.push({ ...ANY, kind: 'other' })
  if (claims.length === 0) return false
  const looksBack = ABOUT_PAST.test(request)
  const wanted = looksBack || HOW_TO.test(request) ? [] : wantedIn(request)
  const orders = !looksBack && ORDER.test(request) && !WRITING.test(request)
  const writing = (WRITING.test(text) && !PLACE.test(text)) || (WRITING.test(request) && !PLACE.test(request + text))

  return claims.some((claim) => {
    const { kind, voice, verb } = claim
    const any = (deeds: readonly Deed[]): boolean => deeds.some((deed) => bearsOut(deed, claim, text))
    const tried = any(missed)
    if (kind === 'any' && tried) return !any(ran) || missed.some(({ name }) => !ran.some((deed) => deed.name === name))
    const recalled = (looksBack || EARLIER.test(text)) && !tried ? earlier : []
    const receipts = [...ran, ...recalled].filter((deed) => bearsOut(deed, claim, text))
    if (receipts.length > 0) {
      if (!AIMED.includes(kind)) return false
      // What is sent or moved may first have been read or written, under its own name.
      const about = (kind === 'send' || kind === 'move' ? [...ran, ...earlier] : receipts).map((deed) => deed.about)
      return namesAnother(sentence, verb, evidence.request.slice(0, 2000), about.join('\n'))
    }
    if (writing && !tried && TEXTUAL.includes(kind)) return false
    const acts = tried || orders || wanted.some((one) => one !== 'read')
    if (kind === 'any' || kind === 'other') return acts || (kind === 'any' && ran.length === 0)
    const due = tried || wanted.some((one) => one === kind || ALSO[kind].includes(one))
    if (voice === 'own' || due || (acts && !ran.some((deed) => bearsOut(deed, ANY, text)))) return true
    if (HOW_TO.test(request)) return false
    const mayBeRead = ran.length > 0 || fold(results).includes(verb.slice(0, 5))
    return !mayBeRead && (voice === 'fresh' || /\b(?:you|\w+[ai]ste)\b/.test(looksBack ? request : ''))
  })
}

const SENTENCE_END = /[.!?…。][)"”*_]*\s|\n/g
/** How far back a sentence's end may have begun. */
const END_REACH = 8

/** Lets text out a sentence at a time, and ends before the first false claim. Fenced code is not read. */
export function claimFilter(evidence: Evidence): Filter {
  let [held, tail, fenced, blocked] = ['', '', false, false]
  return {
    push(chunk, last) {
      const sentences: string[] = []
      let from = 0
      for (const { 0: mark, index } of (tail + chunk).matchAll(SENTENCE_END)) {
        const end = index + mark.length - tail.length
        sentences.push(held + chunk.slice(from, end))
        ;[held, from] = ['', end]
      }
      held += chunk.slice(from)
      tail = ((from > 0 ? '' : tail) + chunk.slice(from)).slice(-END_REACH)
      if (last) sentences.push(held)
      let text = ''
      for (const sentence of sentences) {
        if (/^\s*```/.test(sentence)) fenced = !fenced
        blocked ||= !fenced && isFalseClaim(sentence, evidence)
        if (!blocked) text += sentence
      }
      return blocked ? { text, blocked: FALSE_CLAIM } : { text }
    },
  }
}
