// What a coding agent's host starts for each hook call.
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { readBundle } from '../code-cache.ts'

// Node's own modules must be compiled anew once a flag is set, so those that every call needs are loaded first.
for (const name of ['node:crypto', 'node:os', 'node:timers/promises']) process.getBuiltinModule(name)
// Optimising would take longer than the call lasts, unless the message is large (see input.ts).
// That goes for regular expressions too, most of which read a few short texts.
setFlagsFromString('--no-opt --no-regexp-peephole-optimization --regexp-tier-up-ticks=30')

const words = process.argv.slice(2)
const bundle = readBundle(join(__dirname, 'main.cjs'), String(words[1])).compile()
const hook = {} as typeof import('./main.ts')
bundle.run(hook, require)

hook.main(__dirname, words).then((text) => {
  // The cache is first saved after a call that passed, as most do. It is saved again now and then, to add the
  // functions that other calls use.
  const stale = !bundle.isCached || Math.random() < 1 / 32
  if (stale && text.length <= '{}\n'.length) bundle.saveCache()
  if (text) process.stdout.write(text, () => process.exit())
  else process.exit()
})
