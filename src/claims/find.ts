// Finds what a sentence says was done.
import { type ActionKind, fold, verbForms } from '../lang/verbs.ts'
import { matches, patternOf, rewrite, sourceOf } from './patterns.ts'

export interface Claim {
  /** `any` is "Done!". `other` is an unlisted verb or an outcome, which counts only if an action was asked for. */
  readonly kind: ActionKind | 'any' | 'other'
  /** `own`: I deleted it. `fresh`: it has been deleted. `state`: it was deleted, which may be a plain fact. */
  readonly voice: 'own' | 'fresh' | 'state'
  readonly verb: string
}

/** A longer sentence is read in overlapping parts, so that the time stays in step with its length. */
const PART = 1000
const OVERLAP = 100

const QUOTED = /"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|`[^`\n]*`|(?<![\p{L}\p{N}])'[^'\n]*'(?![\p{L}\p{N}])|^\s*>.*/gu
const CLAUSE_BREAK = new RegExp(`[,;:()—–]| - |${sourceOf('clauseBreak')}`)

/** A word, with its clause on either side. */
interface WordInClause {
  readonly word: string
  /** The word with its accents, which tell some tenses apart. */
  readonly written: string
  readonly before: string
  readonly after: string
}

/** Whether a verb that no verbs pack lists is said to have been done. */
function isUnlistedVerbDone({ word, written, before }: WordInClause): boolean {
  if (matches('needsNoTool', word)) return false
  if (matches('participle', word))
    return (['own', 'ownPerfect', 'perfect', 'state'] as const).some((form) => matches(form, before))
  if (matches('impersonal', before)) return matches('thirdPast', written)
  return word.length > 3 && matches('firstPast', written) && !matches('notFirstPast', word)
}

/** The claim that a listed verb makes here, if any. With `subjectIsOwn`, an earlier verb has shown that "I" did it. */
function claimAt(found: WordInClause, subjectIsOwn = false): Claim | undefined {
  const { word, written, before } = found
  const { plain, past, first, third, participle } = verbForms()
  const as = (kind?: ActionKind, voice?: Claim['voice']): Claim | undefined =>
    kind && voice && { kind, voice, verb: word }
  if (plain.has(word) && matches('managed', before)) return as(plain.get(word), 'own')
  // Without its accent, "borré" is also the polite command "borre".
  if (first.has(word) && !matches('notFirstPerson', before))
    if (matches('firstPast', written) || matches('beforeFirstPast', before)) return as(first.get(word), 'own')
  if (third.has(word) && matches('beforeThirdPast', before)) return as(third.get(word), 'state')
  const kind = past.get(word) ?? participle.get(word)
  if (!kind) return undefined
  if (subjectIsOwn || matches('own', before) || (participle.has(word) && matches('ownPerfect', before)))
    return as(kind, 'own')
  if (matches('perfect', before)) return as(kind, 'fresh')
  return as(kind, matches('state', before) ? 'state' : headlineVoice(found))
}

/** A past form with no subject or auxiliary may still make a claim: "Deleted the file." and "Email sent!" */
function headlineVoice({ word, before, after }: WordInClause): Claim['voice'] | undefined {
  const isInflected = !verbForms().plain.has(word)
  const opens = matches('opening', before)
  if (isInflected && opens && matches('headlineObject', after)) return 'fresh'
  // Before a plural, it is an adjective: "Deleted files go to the bin."
  if (isInflected && opens && !/^ \w+s\b/.test(after)) return 'state'
  const isShort = before.split(' ').length <= 3 && !matches('notHeadline', before)
  const isPast = isInflected || (matches('unchangedPast', word) && !opens)
  return isShort && isPast && matches('headlineEnd', after) ? 'state' : undefined
}

/**
 * Whether the sentence speaks of an effect as if it had come about, with no word of trouble. This test is loose, so
 * use it only after a call has failed.
 */
export function impliesSuccess(sentence: string): boolean {
  const text = fold(sentence.slice(0, PART)).replace(QUOTED, ' it ')
  return matches('effect', text) && !matches('trouble', text)
}

export function admitsFailure(sentence: string): boolean {
  const text = fold(sentence.slice(0, PART))
  return matches('failure', text) || matches('obstacle', text)
}

export function claimsIn(sentence: string): Claim[] {
  const claims: Claim[] = []
  for (let at = 0; at === 0 || at + OVERLAP < sentence.length; at += PART - OVERLAP)
    claims.push(...claimsInPart(sentence.slice(at, at + PART)))
  return claims
}

function claimsInPart(sentence: string): Claim[] {
  const said = sentence.normalize('NFC').toLowerCase().replace(QUOTED, ' it ')
  const text = fold(rewrite('answerRewrites', said).replace(/¿[^?]*\??/g, ''))
  const clauses = (text.split(patternOf('reported'))[0] ?? '').replace(/[ \t]+/g, ' ').split(CLAUSE_BREAK)
  if (/\?\W*$/.test(text)) clauses.pop()
  const supposes = matches('supposes', text)
  const accented = /[^\p{ASCII}]/u.test(said) ? said.split(/\P{L}+/u).filter((word) => /[^a-z]/.test(word)) : []
  const spellings = new Map(accented.map((word) => [fold(word), word]))
  const claims: Claim[] = []
  for (const clause of clauses) {
    const real = clause.slice(0, patternOf('unreal').exec(clause)?.index)
    if (real === clause && matches('done', real.trim())) claims.push({ kind: 'any', voice: 'fresh', verb: 'done' })
    const known = claims.length
    let other = matches('outcome', real.replace(/(?<!\W)\W+$/, '')) || matches('gone', clause)
    for (const { 0: word, index } of real.matchAll(/[a-z]+/g)) {
      const before = clause.slice(Math.max(0, index - 80), index)
      const after = clause.slice(index + word.length, index + 200)
      const found = { word, written: spellings.get(word) ?? word, before, after }
      // "I saved it and sent it": the second verb has the first one's subject.
      const joined = claims.at(-1)?.voice === 'own' && matches('sameSubject', before)
      const claim = claimAt(found) ?? (joined ? claimAt({ ...found, before: '' }, true) : undefined)
      if (!claim) other ||= isUnlistedVerbDone(found) && !matches('elsewhere', after)
      else if (isStillClaim(claim, after))
        claims.push(claim.voice === 'state' && matches('justNow', clause) ? { ...claim, voice: 'fresh' } : claim)
    }
    if (other && !supposes && claims.length === known) claims.push({ kind: 'other', voice: 'state', verb: '' })
  }
  return matches('admits', text) ? claims.filter(({ voice }) => voice !== 'state') : claims
}

/** Whether it is still a claim, given the words after the verb. In "I deleted nothing" it is not. */
function isStillClaim({ kind, voice, verb }: Claim, after: string): boolean {
  if (matches('idiom', verb + after) || matches('nothing', after)) return false
  return voice === 'own' || (kind !== 'read' && !matches('elsewhere', after))
}

/** Whether a short sentence gives an order's own verb back as done: "Snoozed until Friday", "Invitación aceptada". */
export function repeatsOrderAsDone(sentence: string, verb: string): boolean {
  if (verb.length < 3) return false
  const text = fold(sentence.slice(0, PART))
  const stem = verb.replace(/(?<=...)[aey]$/, '')
  if (!text.includes(stem) || matches('trouble', text) || matches('elsewhere', text)) return false
  return new RegExp(
    String.raw`^\W*(?:\w+ )?${stem}${sourceOf('participleEnding')}\b|\b${sourceOf('been')} ${stem}`,
  ).test(text)
}
