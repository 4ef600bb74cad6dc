// The part to copy: a policy, four tools and a store.
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Approver, createDoor, type Door, loadPolicy } from 'doorward'
import { sqlite } from 'doorward/sqlite'

export const storeIn = (folder: string): string => join(folder, '.doorward', 'door.db')

export async function openDoor(folder: string, approver: Approver): Promise<Door> {
  const notes = (): Promise<string[]> => readdir(join(folder, 'notes'))
  return createDoor({
    policy: await loadPolicy(join(folder, 'doorward.yaml')),
    store: sqlite(storeIn(folder)),
    approver,
    lists: { notes },
    // The path rule hands over the absolute path that it judged, so a tool uses it as it is.
    tools: {
      list_notes: { run: notes },
      read_note: { run: ({ path }) => readFile(String(path), 'utf8') },
      write_note: { run: ({ path, text }) => writeFile(String(path), String(text)).then(() => 'Saved.') },
      delete_note: { run: ({ path }) => rm(String(path)).then(() => 'Deleted.') },
    },
  })
}
