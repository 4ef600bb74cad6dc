import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

/** All that a built entry imports before it runs. */
function loadedBy(entry) {
  const loaded = new Set([`./${entry}.js`])
  for (const file of loaded) {
    const code = file.startsWith('./') ? readFileSync(`dist/${file}`, 'utf8') : ''
    for (const [, name] of code.matchAll(/^import (?:.* from )?"(.+)";$/gm)) loaded.add(name)
  }
  return [...loaded]
}

test('the built root imports no package and no Node module', () => {
  expect(loadedBy('index')).toContainEqual(expect.stringMatching(/^\.\/door-/))
  expect(loadedBy('index').filter((name) => !name.startsWith('./'))).toEqual([])
})

test.each(['redact', 'reply', 'route', 'scan', 'output', 'models', 'sqlite'])('%s loads no door', (entry) => {
  expect(loadedBy(entry).filter((name) => /^\.\/(?:door|policy)-/.test(name))).toEqual([])
})
