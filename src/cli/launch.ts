#!/usr/bin/env node
// What `doorward` starts. The commands are bundles in dist/commands, and a run compiles only those that it reaches.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { memoized } from '../base/lazy.ts'
import { type CompiledBundle, readBundle } from '../hosts/code-cache.ts'

const FOLDER = join(__dirname, '../commands')
/** A command that still runs by this time is most likely a server. */
const SETTLED_MS = 3000

/**
 * The command's name, which becomes part of the cache files' names. It is never an unknown word, which might be a
 * secret.
 */
let use = 'main'
const bundleNamed = memoized((name) => readBundle(join(FOLDER, name), use))
const exportsByName = new Map<string, object>()
const uncached: CompiledBundle[] = []

function requireBundle(path: string): unknown {
  if (!path.startsWith('./')) return require(path)
  const name = path.slice('./'.length)
  let exports = exportsByName.get(name)
  if (!exports) {
    const bundle = bundleNamed(name).compile()
    if (!bundle.isCached) uncached.push(bundle)
    exports = {}
    exportsByName.set(name, exports)
    bundle.run(exports, requireBundle)
  }
  return exports
}

function saveCaches(): void {
  for (const bundle of uncached.splice(0)) bundle.saveCache()
}

/**
 * Reads every bundle and saves the caches now. An upgrade may replace the files while a server runs, and the server
 * may be killed before it can exit.
 */
function settle(): void {
  try {
    for (const name of readdirSync(FOLDER)) if (name.endsWith('.cjs')) bundleNamed(name)
  } catch {
    // The upgrade came first. A call that needs a missing bundle fails, and the others go on.
  }
  saveCaches()
}

const { commandNamed, main } = requireBundle('./main.cjs') as typeof import('./main.ts')
const word = process.argv[2] ?? ''
if (commandNamed(word)) use = word
void main(word)

setTimeout(settle, SETTLED_MS).unref()
process.on('exit', (code) => {
  // A command that failed, or only showed its help, has run little of its usual code.
  if (code !== 1 && !process.argv.includes('--help')) saveCaches()
})
