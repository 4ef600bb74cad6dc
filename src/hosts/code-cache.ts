// Runs a bundle that scripts/quick-start.ts has built. Compiling it would take longer than most commands and hook calls
// do, so V8's compiled code is kept in a file beside it. Whoever can write that file could rewrite the bundle as well.
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { Script } from 'node:vm'

export interface CompiledBundle {
  /** Runs the bundle's top level, which fills `exports`. */
  run(exports: object, require: (name: string) => unknown): void
  /** Whether its compiled code came from the cache. */
  readonly isCached: boolean
  /** Keeps the code of every function that has run so far. */
  saveCache(): void
}

/** A bundle that has been read, and needs its file no longer. */
export interface Bundle {
  compile(): CompiledBundle
}

/**
 * V8 accepts a cache for any source of the same length, and from any Node with the same version of V8. So our cache
 * starts with a stamp that changes whenever the file or Node does.
 */
function stampOf(file: string): Buffer {
  const { ino, size, ctimeMs } = statSync(file)
  // V8 reads what follows in place only if it starts at a multiple of eight bytes.
  return Buffer.from(`${ino} ${size} ${ctimeMs} ${process.version} ${process.arch}`.padEnd(128), 'latin1')
}

function readCache(file: string, stamp: Buffer): Buffer | undefined {
  try {
    const kept = existsSync(file) ? readFileSync(file) : undefined
    return kept?.subarray(0, stamp.length).equals(stamp) ? kept.subarray(stamp.length) : undefined
  } catch {
    // It may be another user's.
    return undefined
  }
}

/**
 * Writes the cache atomically, because other processes may read it meanwhile. A cache that cannot be written costs
 * only time.
 */
export function writeCache(file: string, content: () => string | Buffer): void {
  const draft = `${file}.${process.pid}`
  try {
    // Opened first, so that nothing is computed for a folder that is read-only.
    const descriptor = openSync(draft, 'wx', 0o644)
    try {
      writeFileSync(descriptor, content())
      // V8 checks only a cache's length, and crashes on one that a power cut has left with a hole in it.
      fsyncSync(descriptor)
    } catch {
      rmSync(draft)
      return
    } finally {
      closeSync(descriptor)
    }
    renameSync(draft, file)
  } catch {
    // The next process does the work again.
  }
}

/** Each `use` of a bundle has a cache of its own, because a cache holds only the functions that have run. */
export function readBundle(filename: string, use: string): Bundle {
  const cache = `${filename}.${use}.v8`
  const stamp = stampOf(filename)
  const cachedData = readCache(cache, stamp)
  // The build writes it as one function, and in ASCII, which needs no decoding.
  const source = readFileSync(filename, 'latin1')
  return {
    compile() {
      const script = new Script(source, { filename, cachedData })
      return {
        // Code that comes from a cache cannot use `import()`, so it is given this file's.
        run: (exports, require) =>
          script.runInThisContext()(exports, require, filename, (name: string) => import(name)),
        isCached: cachedData !== undefined && !script.cachedDataRejected,
        saveCache: () => writeCache(cache, () => Buffer.concat([stamp, script.createCachedData()])),
      }
    },
  }
}
