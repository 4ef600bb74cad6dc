import fc from 'fast-check'
import { afterAll, vi } from 'vitest'

// Seeded, so that a failure repeats. SEED explores other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) })

// The next file runs in the same process.
afterAll(() => void vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers())
