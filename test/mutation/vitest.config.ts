import { defineConfig } from 'vitest/config'

// Only tests that run the source in this process can see a mutant.
export default defineConfig({
  test: { include: ['test/{door,policy}/**/*.test.ts'], setupFiles: ['test/setup.ts'], testTimeout: 20_000 },
})
