// The scratch folder that the demo works in.
import { copyFile, mkdir, mkdtemp, readdir, realpath, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Tells our folder from one that holds somebody's real notes. */
const MARK = '.notes-example'

const FILES = {
  [MARK]: '',
  'notes/ideas.md': 'Build a birdhouse before spring.\n',
  'notes/old-plan.md': 'Learn the tuba.\n',
  'private.txt': 'This file is outside notes/, so no tool can reach it.\n',
}

/** Fills a new or empty folder. One from an earlier run is used as it stands. */
export async function prepareFolder(named: string | undefined): Promise<string> {
  if (named !== undefined) await mkdir(named, { recursive: true })
  const folder = await realpath(named ?? (await mkdtemp(join(tmpdir(), 'doorward-'))))
  const present = await readdir(folder)
  if (present.includes(MARK)) return folder
  if (present.length > 0)
    throw new Error(`${folder} holds other files, and is unchanged. Give --dir a new or empty folder.`)
  await mkdir(join(folder, 'notes'))
  await copyFile(new URL('doorward.yaml', import.meta.url), join(folder, 'doorward.yaml'))
  for (const [name, text] of Object.entries(FILES)) await writeFile(join(folder, name), text)
  return folder
}
