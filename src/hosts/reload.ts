// A door that follows its policy file.

import { readFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../base/error.ts'
import type { Door } from '../chat/door.ts'
import { loadModels } from '../load-models.ts'
import { loadPolicy } from '../load-policy.ts'
import { modelsOf } from '../models/local/policy-models.ts'
import type { Policy } from '../policy/index.ts'
import { additionsOf } from '../policy/own-files.ts'
import type { Store } from '../store/store.ts'

/** What `followPolicy` takes. */
export interface FollowOptions {
  readonly file: string
  readonly store: Store
  /** The file's policy, if it has just been loaded. */
  readonly first?: Policy | undefined
  /** Makes the door for each version of the policy. Use the store that it is given. */
  readonly open: (policy: Policy, store: Store) => Door
  /** Called after each change to the file. If there is no error, the new policy is in force. */
  readonly onChange?: ((error: string | undefined) => void) | undefined
}

/** The door under the last good policy, and what is wrong with the file now, if anything. */
export interface Followed {
  readonly door: () => Door
  readonly policyError: () => string | undefined
  /** Closes the door and the store. */
  readonly close: () => Promise<void>
}

const POLL_MS = 250
/** A request that has just taken the old door must not find it closed. */
const GRACE_MS = 1000

/** A door closes its store when it closes, but this store is shared by one door after another. */
const withoutClose = (store: Store): Store =>
  new Proxy(store, {
    get(own, key: keyof Store) {
      const value = key === 'close' ? async () => {} : own[key]
      return typeof value === 'function' ? value.bind(own) : value
    },
  })

/** A policy is not put in force until its local models have loaded. */
async function loadWithModels(file: string): Promise<Policy> {
  const policy = await loadPolicy(file)
  // If no door is then opened on this policy, its models are unloaded again.
  await loadModels(policy).finally(modelsOf(policy).hold())
  return policy
}

/** A policy that is broken at the start throws. Later, it leaves the last good one in force. */
export async function followPolicy({ file, store, first, open, onChange }: FollowOptions): Promise<Followed> {
  // By content: editors and mounted volumes replace a file in ways that a watcher, or its time, misses.
  const textOf = (path: string): Promise<string | undefined> => readFile(path, 'latin1').catch(() => undefined)
  const read = async (): Promise<string> => JSON.stringify(await Promise.all([file, additionsOf(file)].map(textOf)))
  let seen = await read()
  // The file may have changed since `first` was loaded, so the first look loads it again.
  let loaded = first ? undefined : seen
  let door = open(first ?? (await loadWithModels(file)), withoutClose(store))
  let error: string | undefined
  let retired: Promise<unknown> = Promise.resolve()

  async function checkForChange(): Promise<void> {
    const earlier = seen
    seen = await read()
    // A file that is half written may well be a valid policy with fewer rules, so it must first stand still.
    if (seen !== earlier || seen === loaded) return
    try {
      const policy = await loadWithModels(file)
      if ((await read()) !== seen) return
      if (loaded === undefined && policy.hash === first?.hash) {
        loaded = seen
        return
      }
      const old = door
      door = open(policy, withoutClose(store))
      error = undefined
      retired = Promise.allSettled([retired, sleep(GRACE_MS).then(() => old.close())])
    } catch (cause) {
      error = messageOf(cause)
    }
    loaded = seen
    onChange?.(error)
  }

  let checking: Promise<unknown> | undefined
  const timer = setInterval(() => {
    checking ??= checkForChange().finally(() => (checking = undefined))
  }, POLL_MS).unref()
  return {
    door: () => door,
    policyError: () => error,
    async close() {
      clearInterval(timer)
      await checking
      await Promise.all([retired, door.close()])
      await store.close()
    },
  }
}
