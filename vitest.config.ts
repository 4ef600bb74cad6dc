import { defineConfig } from 'vitest/config'

/** A file that replaces a module with `vi.mock` or `vi.doMock` belongs here, so that it gets a process of its own. */
const MOCKING = ['test/cli/serve-approvers.test.ts', 'test/request/authority.test.ts']

export default defineConfig({
  test: {
    setupFiles: ['test/setup.ts'],
    testTimeout: 60_000,
    maxWorkers: '100%',
    projects: [
      // These files share a process, because loading and warming up src/ takes longer than most of them do.
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ['**/node_modules', ...MOCKING], isolate: false } },
      { extends: true, test: { name: 'mocking', include: MOCKING } },
    ],
  },
})
