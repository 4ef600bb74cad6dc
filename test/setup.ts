import fc from 'fast-check'

// Seeded, so that a failure repeats. SEED explores other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) })
