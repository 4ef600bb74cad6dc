// What `*` and `{number}` stand for in a rule.
import { linearPattern } from '../schema/index.ts'

export type WordTest = (word: string) => boolean

export const NUMBER = '{number}'
const ANY = '[\\s\\S]*'
/** The scheme and the host with its port, and then the rest. */
const URL_PARTS = /^([a-z*]+:\/\/[^/]*)(.*)$/s

/** The source of a regular expression. `star` is given the text before and after each `*`. */
function sourceOf(written: string, star: (before: string, after: string) => string): string {
  return written.replace(/\{number\}|[*.+?^$|()[\]{}\\]/g, (token, at: number) => {
    if (token === '*') return star(written.slice(0, at), written.slice(at + 1))
    return token === NUMBER ? '\\d+' : `\\${token}`
  })
}

function testOf(written: string, source: () => string): WordTest {
  if (!written.includes('*') && !written.includes(NUMBER)) return (word) => word === written
  let pattern: ReturnType<typeof linearPattern> | undefined
  return (word) => {
    pattern ??= linearPattern(`^${source()}$`)
    return pattern.test(word)
  }
}

/** `*` is any text at all. */
export const anyTextTest = (written: string): WordTest => testOf(written, () => sourceOf(written, () => ANY))

function starInHost(before: string, after: string): string {
  if (/[^/]:$/.test(before)) return '\\d*'
  // After `localhost` or `127.0.0.`, a further dot would lead to somebody else's domain.
  return before.endsWith('//') || after.startsWith('.') ? '[\\w.-]*' : '[\\w-]*'
}

function narrowSource(written: string): string {
  const [, origin, path = ''] = URL_PARTS.exec(written) ?? []
  // After `@` stands a version, where `npm:other` or a URL would fetch another package.
  if (origin === undefined) return sourceOf(written, (before) => (before.endsWith('@') ? '[\\w.^~-]*' : ANY))
  const rest = path === '' && origin.endsWith('*') ? `(?::\\d+)?(?:[/?]${ANY})?` : sourceOf(path, () => ANY)
  return sourceOf(origin, starInHost) + rest
}

/** `..` leaves the path that a rule shows. In `localhost:x@host`, and in curl's `{a,b}`, another host follows. */
const LEADS_ELSEWHERE = /(?:^|[/\\])(?:\.|%2e){2}(?:[/\\?#]|%2f|$)|^[^/@]*:[^/@]*@|\{[^}]*,/i

/** For allow rules: `*` cannot lead to another host, folder or package than the one that the rule shows. */
export function confinedTest(written: string): WordTest {
  if (written === '*') return () => true
  const matches = testOf(written, () => narrowSource(written))
  return (word) => word === written || (!LEADS_ELSEWHERE.test(word) && matches(word))
}
