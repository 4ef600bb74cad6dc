import { expect, test } from 'vitest'
import { acceptCommand } from '../../src/hosts/command.ts'

test.skipIf(process.platform === 'win32')('a path in a printed command stays one word', () => {
  expect(acceptCommand('/my notes/$x.yaml')).toBe("npx --no-install doorward accept --policy '/my notes/$x.yaml'")
})
