// Patterns for file names, as in `deny` and `ask`.
import { linearPattern } from '../../schema/index.ts'
import { refine, type Setting, text } from '../setting.ts'
import { foldedPath } from './locate.ts'

const TOKEN = /(?<=^|\/)\*\*\/|\*+|\[[^\]/]+\]|\{[^{}]*\}|[^\w/]/gu

function translate(glob: string): string {
  return glob.replace(TOKEN, (token) => {
    if (token === '**/') return '(?:[^/]+/)*'
    if (token === '?') return '[^/]'
    if (token.startsWith('*')) return token === '*' ? '[^/]*' : '[\\s\\S]*'
    if (/^\[.+\]$/.test(token)) return token.replace(/^\[!/, '[^')
    if (/^\{.*\}$/.test(token)) {
      const choices = token.slice(1, -1).split(',')
      return `(?:${choices.map((choice) => translate(choice.trim())).join('|')})`
    }
    if ('[]{}'.includes(token)) throw new Error('has an unmatched or nested bracket.')
    if (token === ',') throw new Error('has a comma. Write several patterns as a list, and ? for a comma in a name.')
    return '$()+.^|'.includes(token) ? `\\${token}` : token
  })
}

/** A pattern in the manner of .gitignore, as a test of a path below a root. It covers all that is in a matching folder. */
export const glob: Setting<(path: string) => boolean> = refine(text, (given, at) => {
  const written = given.trim()
  if (/^[!~/]|^[a-z]:|\\|\/\/|\/\.(?:\/|$)|(?:^|\/)\.\.(?:\/|$)|^\.\/?$/i.test(written))
    at.fail('must be a pattern below the root, with forward slashes, such as .env*, *.pem or private/keys.')
  const body = foldedPath(written).replace(/\/$/, '')
  const start = body.includes('/') ? '^' : '(?:^|/)'
  // `private/**` covers the folder too, or renaming it would uncover what it holds.
  const core = body.replace(/^\.\//, '').replace(/\/\*\*(?:\/\*)?$/, '')
  const pattern = at.orFail(() => linearPattern(`${start}${translate(core)}(?:/|$)`))
  return (path) => path !== '' && pattern.test(foldedPath(path))
})
