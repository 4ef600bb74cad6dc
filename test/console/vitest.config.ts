import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/console/*.browser.ts'],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000 } },
  },
})
