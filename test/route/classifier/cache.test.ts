import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { learn, learnCached } from '../../../src/route/classifier/index.ts'
import { scratch } from '../../cli/run.ts'
import { SHOP, WORLD } from './bot.ts'

const answersOf = ({ classify }) => ['track it', 'refund please', 'pon algo', 'who are you'].map(classify)

function cached() {
  const file = join(scratch(), 'new', 'intents')
  learnCached(SHOP, file)
  return file
}

test('a cache is reused, gives the very same answers, and holds no example', () => {
  const file = cached()
  const { ino } = statSync(file)
  expect(answersOf(learnCached(SHOP.toReversed(), file))).toEqual(answersOf(learn(SHOP)))
  expect(statSync(file).ino).toBe(ino)
  expect(readFileSync(file, 'utf8')).not.toMatch(/parcel|password/)
})

test('a stale cache is learned again', () => {
  expect(answersOf(learnCached(WORLD, cached()))).toEqual(answersOf(learn(WORLD)))
})

test.each([
  ['emptied', () => ''],
  ['cut short', (text) => text.slice(0, -40)],
  ['edited', (text) => text.replace(/"threshold":[\d.]+/, '"threshold":0.01')],
  ['of another version', (text) => text.replace(/ \d+ /, ' 0 ')],
])('a cache that is %s is written again', (_, damage) => {
  const file = cached()
  const whole = readFileSync(file, 'utf8')
  writeFileSync(file, damage(whole))
  expect(answersOf(learnCached(SHOP, file))).toEqual(answersOf(learn(SHOP)))
  expect(readFileSync(file, 'utf8')).toBe(whole)
})

test('a file of another kind is never overwritten', () => {
  const file = join(scratch(), 'examples.csv')
  writeFileSync(file, 'text,intent\n')
  expect(() => learnCached(SHOP, file)).toThrow(/is not a cache/)
  expect(readFileSync(file, 'utf8')).toBe('text,intent\n')
})
