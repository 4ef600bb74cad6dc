// The part to copy: a policy, three tools and a store.
import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Approver, createDoor, type Door, loadPolicy } from 'doorward'
import { sqlite } from 'doorward/sqlite'

export const storeIn = (folder: string): string => join(folder, '.doorward', 'door.db')

export async function openDoor(folder: string, approver: Approver): Promise<Door> {
  return createDoor({
    policy: await loadPolicy(join(folder, 'doorward.yaml')),
    store: sqlite(storeIn(folder)),
    approver,
    // The path rule hands over the absolute path that it judged, so a tool uses it as it is.
    tools: {
      read_note: { run: ({ path }) => readFile(String(path), 'utf8') },
      write_note: { run: ({ path, text }) => writeFile(String(path), String(text)).then(() => 'Saved.') },
      delete_note: { run: ({ path }) => rm(String(path)).then(() => 'Deleted.') },
    },
  })
}
