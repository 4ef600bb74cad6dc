// What `preset: coding` takes for everyday work.
import { isEverydayTask } from './harmless.ts'
import type { Command, CommandValue } from './parsed.ts'
import { REMOTE_NAME } from './refspec.ts'
import { readsGitHub, readsLoopback } from './requests.ts'

type Test = (command: Command) => boolean

const withFlag =
  (...names: string[]): Test =>
  ({ flags }) =>
    names.some((name) => flags.has(name))
const onlyFlags =
  (...names: string[]): Test =>
  ({ words }) =>
    words.length > 1 && words.slice(1).every((word) => names.includes(word))
const runs =
  (pattern: RegExp): Test =>
  ({ inner }) =>
    pattern.test(inner[0]?.words.join(' ') ?? '')

/** A URL could carry data out, and a refspec with a colon would change a local branch. */
const fromKnownRemote: Test = ({ operands: [remote = 'origin', ...refspecs] }) =>
  REMOTE_NAME.test(remote) && refspecs.every((refspec) => !refspec.includes(':'))

/** `+n` would switch `-n` off again. */
const checksSyntax: Test = ({ flags, words }) => flags.has('-n') && !words.some((word) => word.startsWith('+'))

/** BSD's `e` prints each process's environment, and Linux reads `-axe` as BSD's letters too. */
const hidesEnvironment: Test = ({ words, operands, flags }) =>
  operands.every((word) => /^(?:[auxwfjlrvc]+|[\d,]+)$/.test(word)) &&
  !(flags.has('-e') && (flags.has('-x') || flags.has('-u'))) &&
  !words.some((word) => /env/i.test(word))

/** Anything but a package's name, such as a URL or a repository, would be fetched from somewhere other than the registry. */
const readsRegistry: Test = ({ operands: [name = ''] }) => /^(?:(?:@[\w.-]+\/)?\w[\w.-]*(?:@[\w.^~-]+)?)?$/.test(name)

/** The harmless forms of commands that otherwise ask. Each is tried only on a command without a risky flag. */
const HARMLESS_FORMS: Readonly<Record<string, Test>> = {
  command: withFlag('-v'),
  set: withFlag('-e', '-u', '-x'),
  chmod: ({ operands, flags }) => flags.size === 0 && /^[ua]?\+x$/.test(operands[0] ?? ''),
  ps: hidesEnvironment,
  // `-i @name` looks the name up in DNS, which could carry data out.
  lsof: ({ words }) => !words.some((word) => word.includes('@')),
  sh: checksSyntax,
  bash: checksSyntax,
  zsh: checksSyntax,
  source: runs(/^(?:\.\/)?\.?venv\/bin\/activate$/),
  curl: readsLoopback,
  'gh api': readsGitHub,
  'npm view': readsRegistry,
  'pnpm view': readsRegistry,
  'npm pack': ({ flags, words }) => flags.has('--dry-run') && words.slice(2).every((word) => /^--[a-z-]+$/.test(word)),
  'git fetch': fromKnownRemote,
  'git pull': fromKnownRemote,
  'git ls-remote': fromKnownRemote,
  'git restore': withFlag('-S'),
  'git rm': withFlag('--cached'),
  'git clean': withFlag('-n'),
  node: withFlag('--test', '--check'),
  rustc: withFlag('--explain'),
  python: runs(/^manage\.py (?:(?:check|test|showmigrations)(?: |$)|makemigrations(?: --check| --dry-run)+$)/),
  java: onlyFlags('-version'),
  javac: onlyFlags('-version'),
  ruby: (command) =>
    onlyFlags('-v')(command) || command.flags.has('-c') || runs(/^(?:test|spec)\/[\w/]+_(?:test|spec)\.rb$/)(command),
  php: (command) => onlyFlags('-v', '-m')(command) || command.flags.has('-l'),
  // Without one of these it prints the values of the variables too.
  'docker compose config': withFlag('-q', '--services'),
  'git rebase': ({ words }) => words.length === 3 && words[2] === '--continue',
  dotnet: onlyFlags('--info', '--list-sdks', '--list-runtimes'),
  'go clean': ({ words }) => words.length === 3 && words[2] === '-testcache',
}

/** Git commands that change nothing in the repository. */
const READS_REPOSITORY =
  /^git (?:status|log|show|diff.*|ls-(?:files|tree)|rev-.*|cat-file|blame|grep|describe|merge-base|show-ref|for-each-ref|shortlog|reflog|count-objects|check-ignore|name-rev|fsck|verify-pack|config|remote|remote get-url|symbolic-ref|worktree list|stash (?:list|show))$/

const NAMES_ITS_FILES = /^(?:rm|rmdir|chmod|set|ps|lsof|json\.tool)$/

/** After one of these, another branch may be checked out, or a push may go elsewhere. */
const MOVES_HEAD = /^(?:git (?:checkout|switch|rebase|init|clone|config set|worktree add|stash branch)|gh pr checkout)$/

/** Commands that change files which they need not name. */
const REWRITING =
  /^(?:git (?:checkout|switch|stash(?: push| save| pop| apply)?|merge|cherry-pick|revert|pull|rebase)|(?:cargo|go|deno|golangci-lint|terraform|tofu) fmt|pre-commit run|(?:ruff|dart|dotnet|pnpm|yarn) format|black|isort|rustfmt|pint|php-cs-fixer fix)$/

/** The interpreter of the project's virtual environment. */
export const PROJECT_PYTHON = /^(?:\.\/)?\.?venv\/bin\/python3?$/

/** Where projects keep their own copies of tools. */
const PROJECT_BIN = /^(?:\.\/)?(?:(?:node_modules\/\.bin|\.?venv\/bin|vendor\/bin|bin)\/[\w.-]+|gradlew|mvnw)$/

/** A script or target whose name says that it changes the sources. */
const FIXING_TASK = /(?:^|:)(?:fmt|format|fix|spotless:?[aA]pply|ktlintFormat)$/

/** A list of packages that the agent cannot change unasked. */
const MANIFEST = /^(?:requirements[\w.-]*\.txt|\.(?:\[[\w,-]+\])?)$/

/** What a build tool would fetch or run in place of a file: a URL, inline data, a package or a Go module's version. */
const REMOTE = /(?:^|=)\s*(?:data|npm|jsr):|[a-z]:\/\/|^[\w-]+\.[\w.-]+\/[^@]*@/i

/** Tools empty the folder that such a flag names, and a script hands it on to them. */
const WIPING_FLAG = /^--(?:basetemp|(?:cache|coverage|out)Dir(?:ectory)?|emptyOutDir)\b/

/** A script may ignore `--help` and run, so after a subcommand it counts only for programs that are known to obey it. */
function onlyPrintsHelp({ name, flags, operands, inner }: Command): boolean {
  if (flags.size !== 1 || operands.length + inner.length > 0) return false
  if (name.length === 1) return flags.has('--version') || flags.has('--help')
  return flags.has('--help') && /^(?:git|gh|go|cargo|docker|uv|pip)$/.test(name[0] as string)
}

/** Goals that Maven, Gradle and their usual plugins define. Maven's `install` only copies to the local repository. */
const BUILT_IN_TASKS: Readonly<Record<string, RegExp>> = {
  mvn: /^(?:install|dependency:(?:tree|list|analyze|resolve)|spotless:apply|help:effective-pom)$/,
  gradle:
    /^(?::?[\w-]+:)*?:?(?:tasks|projects|dependencies|classes|jar|bootJar|javadoc|detekt|integrationTest|jacocoTestReport|(?:ktlint|spotless)(?:Check|Format|Apply)|checkstyle(?:Main|Test))$/,
}

function isEverydayValue({ kind, word }: CommandValue, program: string, isTool: boolean): boolean {
  if (kind === 'task') return isEverydayTask(word) || Boolean(BUILT_IN_TASKS[program]?.test(word))
  if (kind === 'number') return /^\d+$/.test(word)
  if (kind === 'manifest') return MANIFEST.test(word)
  if (kind === 'repo') return /^[\w-]+\/[\w.-]+$/.test(word)
  if (kind === 'revision') return /^(?:https:\/\/github\.com\/)?\w[\w./-]*$/.test(word)
  // mise starts another task after `:::`.
  if (kind === 'read') return !(isTool && (REMOTE.test(word) || WIPING_FLAG.test(word) || word === ':::'))
  return kind !== 'none'
}

/** With `fetched`, a package runner gets the program by name, so `cat` is not the system's. */
export function isEveryday(command: Command, fetched: boolean): boolean {
  const { program, words, path, values, risks } = command
  if (!program) return false
  const isTool = program.group === 'packaged' || (program.group === 'building' && !fetched)
  const genuine = path === undefined ? isTool || !fetched : (isTool ? PROJECT_BIN : PROJECT_PYTHON).test(words[0])
  if (!genuine) return false
  const plain = risks.length === 0 && (isTool || program.group === 'everyday')
  if ((plain && values.every((value) => isEverydayValue(value, program.name, isTool))) || onlyPrintsHelp(command))
    return true
  if (program.name !== 'curl' && program.name !== 'gh api' && words.some((word) => REMOTE.test(word))) return false
  const isHarmless = Object.hasOwn(HARMLESS_FORMS, program.name) && HARMLESS_FORMS[program.name]?.(command)
  return Boolean(isHarmless) && risks.every((risk) => risk === program.name)
}

/** Whether it touches only the files that it names, so that it may run in a folder that is not the project's. */
export function leavesFolderAlone({ program, name, operands, flags, operandKinds }: Command): boolean {
  if (!program || operandKinds.includes('none')) return false
  if (name[0] !== 'git')
    return program.group === 'everyday' || program.group === 'wrapping' || NAMES_ITS_FILES.test(program.name)
  if (name[1] !== 'branch' && name[1] !== 'tag') return READS_REPOSITORY.test(program.name)
  return !flags.has('-u') && (operands.length === 0 || flags.has('-l') || flags.has('--contains'))
}

export function movesHead({ program, flags }: Command): boolean {
  if (program?.name === 'git branch') return flags.has('-m') || flags.has('-M') || flags.has('-u')
  return MOVES_HEAD.test(program?.name ?? '')
}

/** Whether it changes files that it does not name, as a formatter or a merge does. */
export function rewrites({ program, flags, values, operands }: Command): boolean {
  const onlyBranches = operands.length === 0 && (flags.has('-b') || flags.has('-c'))
  if (!program || onlyBranches || flags.has('--check') || operands.includes('--check')) return false
  const fixes = values.some(({ kind, word }) => kind === 'task' && FIXING_TASK.test(word))
  return fixes || flags.has('--fix') || flags.has('--write') || REWRITING.test(program.name)
}
