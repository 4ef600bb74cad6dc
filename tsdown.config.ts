import { defineConfig } from 'tsdown'

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    reply: 'src/reply/index.ts',
    sqlite: 'src/store/sqlite.ts',
    cli: 'src/cli/main.ts',
  },
  fixedExtension: false,
  dts: true,
})
