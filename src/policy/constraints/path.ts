// The `path` constraint: a file must lie under a root.
import { builtin } from '../../base/builtin.ts'
import { isObject } from '../../base/json.ts'
import { about, choice, type Setting, section } from '../setting.ts'
import type { SettingPath } from '../setting-path.ts'
import { type Constraint, Question, Violation } from './constraint.ts'
import { deniedFilesIn } from './denied-files.ts'
import {
  type Access,
  compileFiles,
  type FileJudge,
  type FilePreset,
  type FileSettings,
  folders,
  NOT_A_PATH,
  PATTERNS,
  presetSetting,
  stricter,
  UNRESOLVED,
  workingFolder,
} from './files.ts'
import { type Location, locate } from './locate.ts'

const LONGEST_PATH = 4096

const MALFORMED = new Violation(
  'invalid-path',
  `must be a plain file path of 1 to ${LONGEST_PATH} characters: no ~, URL or control character.`,
)

// Network shares, streams, short names, trailing dots and devices: on Windows, each names something else.
const WINDOWS_ALIAS =
  /^[\\/]{2}|..:|~\d|[^.\\/][. ]+(?:[\\/]|$)|(?:^|[\\/])(?:con|prn|aux|nul|com\d|lpt\d)(?:[.\\/]|$)/i

const access = about('What the tool does with the file. The default is write.', choice('list', 'read', 'write'))

export function pathKeyword(presets: Readonly<Record<string, FilePreset>>): Setting<Constraint> {
  const longForm = section({ root: folders, preset: presetSetting(presets), access, ...PATTERNS }, ['root'])
  return about('The folder or folders that a file path must stay in, relative to this file.', {
    schema: { anyOf: [folders.schema, longForm.schema] },
    read: (setting, at) =>
      compilePath(isObject(setting) ? longForm.read(setting, at) : { root: folders.read(setting, at) }, setting, at),
  })
}

const TOO_LARGE = new Question('path-asks', 'is a folder with too many files to tell whether one is off limits.')

/** The strictest objection to what a folder holds. A file has none. */
function objectionToFolder(folder: string, judge: FileJudge): Violation | undefined {
  const objectionTo = (path: string, access: Access): Violation | undefined =>
    judge({ named: path, target: path }, access)
  const holds = ({ code, advice }: Violation): Violation =>
    new Violation(code, 'is a folder that holds a file which is off limits. Name the files one by one.', advice)
  const outer = objectionTo(folder, 'remove')
  if (outer?.code === 'path-protected') return holds(outer)
  if (objectionTo(folder, 'read')) return undefined
  const { files, isComplete } = deniedFilesIn([folder], (path) => objectionTo(path, 'read') !== undefined)
  const found = files.map((path) => objectionTo(path, 'read')).reduce(stricter, isComplete ? undefined : TOO_LARGE)
  return found && !(found instanceof Question) ? holds(found) : found
}

function compilePath(
  settings: FileSettings & { root: string[]; access?: Access },
  written: unknown,
  at: SettingPath,
): Constraint {
  const files = compileFiles(settings, at)
  const windows = builtin('node:path').sep === '\\'
  return {
    types: ['string'],
    resolved: { ...(isObject(written) && written), root: settings.root },
    roots: settings.root,
    judge(value: string, context) {
      if (value.length > LONGEST_PATH || NOT_A_PATH.test(value) || (windows && WINDOWS_ALIAS.test(value)))
        return MALFORMED
      let location: Location
      try {
        location = locate(value, workingFolder(settings, context))
      } catch {
        return UNRESOLVED
      }
      const judge = files(context)
      let objection = judge(location, settings.access ?? 'write')
      if (context.takesWholeFolders && settings.access !== 'list' && (!objection || objection instanceof Question))
        objection = stricter(objection, objectionToFolder(location.target, judge))
      if (objection instanceof Question) return { value: location.named, questions: [objection] }
      return objection ?? location.named
    },
  }
}
