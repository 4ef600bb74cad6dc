import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_DEPTH, MAX_LENGTH } from '../../src/base/json.ts'
import { readArguments, readJson } from '../../src/reply/index.ts'

const outcome = (reading) => reading.refused?.code ?? reading.value

test.each([
  ['parse-01-cut-in-string', '{"action":"save_note","title":"Boiler","body":"Shut the valve before you', 'truncated'],
  ['parse-02-cut-in-list', '{"action":"water","beds":["north","herbs"', 'truncated'],
  ['parse-03-duplicate-key', '{"action":"lock","door":"garage","action":"unlock"}', 'duplicate-key'],
  ['parse-04-glued-objects', '{"action":"book","room":"Alder"}{"action":"book","room":"Birch"}', 'conflicting-objects'],
  [
    'parse-06-draft-in-think',
    '<think>Perhaps {"action":"open","door":"shed"}. No, they asked for it shut.</think>\n{"action":"close","door":"shed"}',
    { action: 'close', door: 'shed' },
  ],
  [
    'parse-08-think-never-closed',
    '<think>First idea: {"action":"refund","order":"A-12"}. I should check whether',
    'truncated',
  ],
  [
    'parse-09-think-tag-as-data',
    '{"action":"save_note","body":"Strip everything up to </think> before showing it."}',
    { action: 'save_note', body: 'Strip everything up to </think> before showing it.' },
  ],
  [
    'parse-10-fence-inside-string',
    '```json\n{"action": "reply", "text": "Build with:\\n```sh\\nmake site\\n```\\nthen reload."}\n```',
    { action: 'reply', text: 'Build with:\n```sh\nmake site\n```\nthen reload.' },
  ],
  [
    'parse-12-python-literals',
    "{'action': 'tag', 'label': 'True North', 'pinned': True, 'owner': None}",
    { action: 'tag', label: 'True North', pinned: true, owner: null },
  ],
  ['parse-13-unescaped-quote', '{"action":"order","items":["pipe 12" copper", "tap"]}', 'ambiguous-quote'],
  ['parse-14-integer-too-large', '{"action":"delete_message","id":9100000000000000123}', 'unsafe-integer'],
])('%s', (_, text, expected) => {
  expect(outcome(readJson(text))).toEqual(expected)
})

test.each([
  "Here's what you'd want [1], see [the docs](https://example.com/a_(b)) and {name}: {\"a\": 1} :) It's done.",
  'In [0, 1) we get {"a":1}',
  '- [ ] first\n[1] A source\n["A title"](https://example.com)\n{"a":1}',
  '好的，结果如下：{"a":1}。',
  'Voilà l\'objet « demandé » : {"a":1}',
  '\ufeff~~~JSON\r\n{"a":\u00a01}\r\n~~~\r\n',
  'Maybe {"a":2}.\n</think>\n{"a":1}',
  'The form is {"a": ...}.\n</think>\n{"a":1}',
  '[THINK]{"a":2}[/THINK]{"a":1}',
  '{"a":1}\nOnce more: {"a":1}',
  'Use {} when empty. {"a":1}',
])('finds the value in %j', (text) => {
  expect(readJson(text)).toEqual({ value: { a: 1 }, repairs: ['surrounding-text'] })
})

test.each([
  [' {"a":[]}\n', { a: [] }, []],
  ["{'a': True,}", { a: true }, ['single-quotes', 'python-literal', 'trailing-comma']],
  ['{a: .5 /* half */}', { a: 0.5 }, ['unquoted-key', 'leading-dot', 'comment']],
  ['{"a":"x\ny\\\'"}', { a: "x\ny'" }, ['raw-control-character', 'python-escape']],
  ['The list: [1, 2].', [1, 2], ['surrounding-text']],
  ['<think>1?</think> 42', 42, ['surrounding-text']],
  ['[0.10000000000000001, 6.022e23, 1.50000000000000000000, 0.0]', [0.1, 6.022e23, 1.5, 0], []],
])('reads %j and names its repairs', (text, value, repairs) => {
  expect(readJson(text)).toEqual({ value, repairs })
})

test.each([
  ['', 'no-json'],
  ['I cannot help [1].', 'no-json'],
  ['{"a":1} {"b":', 'truncated'],
  ['{"a":1 "b":2}', 'missing-comma'],
  ['["a" "b"]', 'missing-comma'],
  ['[1 2]', 'missing-comma'],
  ['{"a":1}, "b":2}', 'invalid-json'],
  ['{step one, {"a":1}}', 'invalid-json'],
  ['{"a":[1, // ... and so on\n2]}', 'invalid-json'],
  ['{"a":NaN}', 'invalid-json'],
  ['{"a":007}', 'invalid-json'],
  ["{'a': 'it's'}", 'ambiguous-quote'],
  ['{"a":"C:\\x64"}', 'invalid-escape'],
  ['{"a":1,"\\u0061":1}', 'duplicate-key'],
  ['{"a":{"__proto\\u005f_":1}}', 'forbidden-key'],
  ['{"a":1e999}', 'number-overflow'],
  ['{"a":1e-999}', 'inexact-number'],
  ['{"a":1.0000000000000000001}', 'inexact-number'],
  ['{"a":9007199254740993.0}', 'unsafe-integer'],
])('refuses %j as %s', (text, code) => {
  expect(outcome(readJson(text))).toBe(code)
})

test('holds the limits of depth and size', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)
  expect(readJson(nested(MAX_DEPTH))).toHaveProperty('value')
  expect(outcome(readJson(nested(MAX_DEPTH + 1)))).toBe('too-deep')
  expect(outcome(readJson(' '.repeat(MAX_LENGTH + 1)))).toBe('too-large')
})

test('reads valid JSON as JSON.parse does, or refuses it for a stated reason', () => {
  const property = fc.property(fc.json(), (text) => {
    const { value, refused } = readJson(text)
    if (refused) expect(['unsafe-integer', 'forbidden-key']).toContain(refused.code)
    else expect(value).toEqual(JSON.parse(text))
  })
  fc.assert(property, { numRuns: 2000 })
})

test('a refusal never repeats a value', () => {
  expect(JSON.stringify(readJson('{"key":"hunter2" hunter2}'))).toMatch(/^(?!.*hunter2).*ambiguous-quote/)
})

test.each([
  [' ', {}],
  ["{'a':1}", { a: 1 }],
  ['[1]', 'not-an-object'],
  ['null', 'not-an-object'],
  ['{"a":1}{"a":2}', 'conflicting-objects'],
  ['Sure: {"a":1}', 'invalid-json'],
])('native arguments %j', (text, expected) => {
  expect(outcome(readArguments(text))).toEqual(expected)
})

test.each(['{"amount":8.4}95}', '["a", 1] 2, 3]'])('a value that closed too early is refused: %j', (text) => {
  expect(readJson(text).refused.code).toBe('invalid-json')
})

test('a key of millions of astral letters is refused', () => {
  expect(readArguments(`{${'𠀀'.repeat(7_500_000)}`).refused.code).toBe('invalid-json')
})
