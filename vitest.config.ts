import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** A file that replaces a module with `vi.mock` or `vi.doMock` belongs here, so that it gets a process of its own. */
const MOCKING = ['test/cli/serve-approvers.test.ts', 'test/request/authority.test.ts']

const common = { setupFiles: ['test/setup.ts'], testTimeout: 60_000 }

/**
 * The other files share processes, because loading and warming up src/ takes longer than most of them do. So a helper
 * module runs once for many files, and may keep no folder or hook at its top level.
 */
const shared = { include: ['test/**/*.test.ts'], exclude: ['**/node_modules', ...MOCKING], isolate: false }

export default defineConfig({
  test: {
    // Many tests wait for a process or a timer, so it takes more workers than cores to keep those busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { ...common, ...shared, name: 'shared' } },
      { test: { ...common, include: MOCKING, name: 'mocking' } },
    ],
  },
})
