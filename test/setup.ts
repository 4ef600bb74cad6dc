import fc from 'fast-check'
import { afterAll, vi } from 'vitest'

// Seeded, so that a failure repeats. SEED explores other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) })

// The shell rule reads git's settings, and the developer's own must not change what a test finds.
process.env.GIT_CONFIG_GLOBAL = process.env.GIT_CONFIG_SYSTEM = '/dev/null'

// The next file runs in the same process.
afterAll(() => void vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers())
