// The part to copy: the assistant's door. Its routes are in doorward.yaml.
import { join } from 'node:path'
import { type Approver, createDoor, type Door, loadPolicy, type TurnOptions } from 'doorward'
import { sqlite } from 'doorward/sqlite'
import { projectsIn, toolsFor } from './tools.ts'

export const OPTIONS: TurnOptions = {
  system: "You are a brief assistant on the user's computer. Answer in the user's language.",
  maxSteps: 4,
}

/** `home` is an absolute path. It may hold projects/, playlist.m3u and todo.txt. */
export async function openAssistant(home: string, approver?: Approver): Promise<Door> {
  return createDoor({
    policy: await loadPolicy(new URL('doorward.yaml', import.meta.url)),
    store: sqlite(join(home, '.doorward', 'door.db')),
    tools: toolsFor(home),
    lists: { projects: () => projectsIn(home) },
    approver,
  })
}
