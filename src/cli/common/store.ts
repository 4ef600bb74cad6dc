// What the commands that read or control a store share.
import { statSync } from 'node:fs'
import { userInfo } from 'node:os'
import { resolve } from 'node:path'
import { Option } from 'commander'
import { DoorwardError, messageOf } from '../../base/error.ts'
import type { Control } from '../../door/control.ts'
import type { Policy } from '../../policy/index.ts'
import { isUrl, nameOfUrl } from '../../store/postgres-url.ts'
import { DEFAULT_STORE, type Store } from '../../store/store.ts'

export interface StoreFlags {
  readonly store: string
  readonly by?: string
}

export const storeOption = (description = "the door's SQLite file or postgres:// URL"): Option =>
  new Option('--store <place>', description).env('DOORWARD_STORE').default(DEFAULT_STORE)

export const byOption = (): Option => new Option('--by <name>', 'who does this, for the log (default: your login name)')

export function personOf({ by }: StoreFlags): string {
  try {
    return by ?? userInfo().username
  } catch {
    throw new DoorwardError('bad-name', 'This account has no name for the log. Give one with --by.')
  }
}

/** What to call a store in a message. It never holds a password. */
export const nameOfStore = (place: string): string => (isUrl(place) ? nameOfUrl(place) : resolve(place))

/** The store at a path or a URL. Without `create`, it must exist. */
export async function openStore(place: string, { create = true } = {}): Promise<Store> {
  if (isUrl(place)) return (await import('../../store/postgres.ts')).postgres(place, { create })
  const file = resolve(place)
  const found = statSync(file, { throwIfNoEntry: false })
  if (!create && (!found?.isFile() || found.size === 0))
    throw new DoorwardError(
      'no-store',
      `There is no store at ${file}, so nothing was done. Name your door's file with --store or DOORWARD_STORE.`,
    )
  return (await import('../../store/sqlite.ts')).sqlite(place)
}

/**
 * Does some work on a store, which must already exist: a kill switch that was set in a new, empty store would look
 * like success.
 */
export async function withStore(
  flags: StoreFlags,
  work: (control: Control, store: Store) => Promise<void>,
  policy?: Policy,
): Promise<void> {
  const [{ createControl }, store] = await Promise.all([
    import('../../chat/control.ts'),
    openStore(flags.store, { create: false }),
  ])
  const control = createControl({ store, policy })
  try {
    await work(control, store)
  } catch (error) {
    if (error instanceof DoorwardError) throw error
    throw new DoorwardError(
      'store-failed',
      `Cannot use ${nameOfStore(flags.store)} (${messageOf(error)}). Check --store, its rights and the disk.`,
    )
  } finally {
    await control.close()
  }
}
