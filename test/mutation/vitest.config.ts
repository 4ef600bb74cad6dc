import { relative } from 'node:path'
import { defineConfig } from 'vitest/config'
import { readBuild } from './saved.mjs'

const { sources } = readBuild()

export default defineConfig({
  plugins: [{ name: 'mutants', enforce: 'pre', load: (id) => sources[relative('.', id)] }],
  test: {
    include: ['test/mutation/mutants.ts'],
    setupFiles: ['test/setup.ts'],
    // play.ts keeps its own time, in a way that a busy machine does not upset.
    testTimeout: 0,
    silent: true,
    reporters: [{ onTestRunEnd: (modules) => console.log(...modules.flatMap((module) => module.errors())) }],
    execArgv: ['--max-old-space-size=2048'],
  },
})
