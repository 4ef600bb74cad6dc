// What is known of programs, in the notation of usage.ts. `preset: coding` allows everyday, building and packaged.
import { BUILDING, PACKAGED, RISKY_BUILDING, SENDING_BUILDING, TOOLCHAINS, WRAPPING_BUILDING } from './build.ts'
import { EVERYDAY_GIT, GIT, RISKY_GIT, SENDING_GIT } from './git.ts'
import { EVERYDAY, RISKY, SENDING, WRAPPING } from './system.ts'

export const PROGRAMS = {
  other: { ...GIT, ...TOOLCHAINS },
  /** Needs no rule when it only runs another command. */
  wrapping: { ...WRAPPING, ...WRAPPING_BUILDING },
  everyday: { ...EVERYDAY, ...EVERYDAY_GIT },
  /** Runs the project's code, and may be the project's own copy. */
  building: BUILDING,
  /** The same, and npx may fetch it by this name. */
  packaged: PACKAGED,
  /** Only a rule that names the whole command allows one of these two groups. */
  risky: { ...RISKY, ...RISKY_GIT, ...RISKY_BUILDING },
  sending: { ...SENDING, ...SENDING_GIT, ...SENDING_BUILDING },
}

/** Harmless forms of commands that are not. */
export const ALSO_EVERYDAY = [
  'command -v',
  'set -e',
  'set -u',
  'set -x',
  'git restore --staged',
  'git rm --cached',
  'git clean --dry-run',
  'node --test',
  'node --check',
  'rustc --explain',
  'python manage.py check',
  'python manage.py test',
  'java -version',
  'source .venv/bin/activate',
  'source venv/bin/activate',
]

/** Commands that change files which they need not name. */
export const REWRITING =
  /^(?:git (?:checkout|switch|stash(?: push| save| pop| apply)?|merge|cherry-pick|revert|pull)|(?:cargo|go|deno|golangci-lint) fmt|pre-commit run|(?:ruff|dotnet|pnpm|yarn) format|black|isort|rustfmt)$/

export const PROJECT_PYTHON = /^(?:\.\/)?\.?venv\/bin\/python3?$/

/** Where projects keep their own copies of tools. */
export const PROJECT_BIN = /^(?:\.\/)?(?:(?:node_modules\/\.bin|\.?venv\/bin|vendor\/bin|bin)\/[\w.-]+|gradlew|mvnw)$/

/** Built-in commands that change how the shell reads the rest of the line. */
export const SHELL_STATE =
  /^(?:cd|pushd|popd|eval|export|declare|typeset|local|readonly|unset|read|mapfile|readarray|getopts|let|alias|shopt|setopt|hash|enable|trap)$/
