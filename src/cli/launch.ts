#!/usr/bin/env node
// What `doorward` starts. The commands are bundles in dist/commands, and a run compiles only those that it reaches.
import { join } from 'node:path'
import { type Bundle, loadBundle } from '../hosts/code-cache.ts'

/** A server may be killed before it exits, and has run its usual code by this time. */
const SAVE_AFTER_MS = 5000

const exportsByName = new Map<string, object>()
const uncached: Bundle[] = []
/** Which command runs, once main.ts has found that it is one. Its first word might be a secret, or anything else. */
let use = 'main'

function requireBundle(name: string): unknown {
  if (!name.startsWith('./')) return require(name)
  let exports = exportsByName.get(name)
  if (!exports) {
    const bundle = loadBundle(join(__dirname, '../commands', name), use)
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

const { commandNamed, main } = requireBundle('./main.cjs') as typeof import('./main.ts')
const word = process.argv[2] ?? ''
if (commandNamed(word)) use = word
void main(word)

// A command that failed or only showed its help has run little of its usual code.
process.on('exit', (code) => code !== 1 && !process.argv.includes('--help') && saveCaches())
setTimeout(saveCaches, SAVE_AFTER_MS).unref()
