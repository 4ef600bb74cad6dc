// Run from a project that has the package installed.
const { equal } = require('node:assert/strict')
const { createDoor } = require('doorward')
const { redact } = require('doorward/redact')
const { sqlite } = require('doorward/sqlite')

async function main() {
  equal(redact('Mail ana@example.com').text, 'Mail [EMAIL_1]')
  const door = createDoor({
    policy: { version: 1, tools: { clock: { risk: 'safe' } } },
    tools: { clock: { run: () => 'noon' } },
    store: sqlite('commonjs.db'),
  })
  equal((await door.conversation({ id: 'c', user: 'ana' }).run({ tool: 'clock', args: {} })).result, 'noon')
}
main()
