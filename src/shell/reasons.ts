// The limits of the shell rule, and its objections.
// A sentence names a command only in the catalog's or the policy's words, never in the model's.
import { Question, Violation } from '../policy/constraints/constraint.ts'

export const LONGEST_LINE = 100_000
export const DEEPEST = 40
export const LONGEST_WILDCARD = 1000
export const MOST_STATES = 64
export const MOST_VARIABLES = 200
/** Scripts and tasks that one line starts, directly or not. Past this, it asks. */
export const MOST_TASKS = 100
/** In the folders that a line copies or searches through links. Past this, it asks. */
export const MOST_ENTRIES = 100_000
/** Commands judged, words made and files looked at, all together. */
export const MOST_STEPS = 20_000

/** The advice on how not to be asked again. */
const HOW_TO_ALLOW = 'To stop being asked, run: doorward allow COMMAND'

const programName = (name: string | undefined): string => (name ? `"${name}"` : 'a program')

export const because = {
  unparsed: new Violation('command-unparsed', 'is not valid Bash. Look for an open quote or bracket.'),
  tooLarge: new Violation(
    'command-too-large',
    'is too long, nests too deeply or matches too many files to be checked. Split it, or narrow its wildcards.',
  ),
  ownApproval: new Violation(
    'command-protected',
    'would answer approvals or change the guard. Only a person may do that.',
    'Run it in your own terminal.',
  ),
  unresolved: new Question(
    'command-unresolved',
    'has a part whose effect is known only when it runs.',
    'No rule can allow that: have the agent spell it out.',
  ),
  empties: new Question('command-risky', 'empties a file.'),
  movesDenied: new Question('command-risky', 'copies or moves a folder that may hold a file which is off limits.'),
  followsLinks: new Question(
    'command-risky',
    'follows links that may lead outside the allowed folder, or to a file that is off limits.',
    'grep -r, rg and find -type f follow none.',
  ),
  searchesDenied: new Question(
    'command-risky',
    'searches a folder in which a file that is off limits may match.',
    'To avoid this question, search a narrower folder, or leave that file out with --include or --exclude.',
  ),
  redirects: new Question('command-unlisted', 'writes to a file.', 'To allow that, list tee.'),
  variable: new Question(
    'command-variable',
    'uses an environment variable that could hold a secret or change what runs.',
    'If it is harmless, list it under env, or run: doorward allow COMMAND',
  ),
  outside: new Question('path-outside-root', 'leads outside the allowed folder.', HOW_TO_ALLOW),
  protectedBranch: new Question(
    'command-sends',
    'pushes to a protected branch.',
    'To stop being asked, run: doorward allow git push REMOTE BRANCH',
  ),
  harmfulTask: new Question(
    'command-risky',
    'starts a script or task that deletes, sends, or runs a command which the policy restricts.',
    HOW_TO_ALLOW,
  ),
  denied: (name: string | undefined, rule: string): Violation =>
    new Violation(
      'command-denied',
      `runs ${programName(name)} in a way that is not allowed.`,
      `The rule is "${rule}".`,
    ),
  asked: (name: string | undefined, rule: string): Question =>
    new Question('command-asks', `runs ${programName(name)}, which needs approval.`, `The rule is "${rule}".`),
  sends: (name: string | undefined): Question =>
    new Question('command-sends', `runs ${programName(name)}, which fetches, sends or publishes.`, HOW_TO_ALLOW),
  risky: (name: string | undefined): Question =>
    new Question(
      'command-risky',
      `runs ${programName(name)} in a way that could destroy work, write files or run other code.`,
      HOW_TO_ALLOW,
    ),
  inlineCode: (name: string | undefined): Question =>
    new Question(
      'command-risky',
      `gives ${programName(name)} code to run, which could do anything.`,
      'To stop being asked, put the code in a script, and allow that with: doorward allow COMMAND',
    ),
  unlisted: (name: string | undefined): Question =>
    new Question('command-unlisted', `runs ${programName(name)} in a way that no rule allows.`, HOW_TO_ALLOW),
}
