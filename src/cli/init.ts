import { existsSync, writeFileSync } from 'node:fs'
import type { Command } from 'commander'
import { DoorwardError, messageOf } from '../base/error.ts'
import { examples, print } from './output.ts'

const FILE = 'doorward.yaml'

const STARTER = `# yaml-language-server: $schema=./node_modules/doorward/policy.schema.json
version: 1

# Only what is listed runs. Any other tool or argument is refused.
#   safe       runs
#   sensitive  runs until the conversation has read untrusted text, such as a tool's result; then it asks
#   dangerous  always asks a person
tools:
  read_note:
    risk: safe
    args:
      path: { path: notes } # stays in this folder, after .. and links

  write_note:
    risk: sensitive
    args:
      path: { path: notes }
      text: { type: string, maxLength: 10000, restore: true } # any JSON Schema keyword

  send_email:
    risk: dangerous
    args:
      to: { recipient: ["*@example.com"] }
      cc: { recipient: ["*@example.com"], optional: true }
      body: { type: string, maxLength: 2000, restore: [NAME] } # masked values that may be put back here
    limits:
      - { max: 20, per: 1h, by: user }

approvals:
  expire: 15m

# A model sees placeholders in place of personal data and secrets, and its input and answers are guarded. To adjust:
# redact:
#   except: [support@example.com]
# guards:
#   output: { hosts: [docs.example.com] } # where links in an answer may point

# Checked each time the policy loads: if one is wrong, it does not load.
examples:
  - { tool: read_note, args: { path: ideas.md }, expect: allow }
  - { tool: read_note, args: { path: ../secrets.txt }, expect: deny }
  - { tool: send_email, args: { to: team@example.com, body: Hello }, expect: ask }
  - { tool: send_email, args: { to: someone@example.net, body: Hello }, expect: deny }
`

async function run(): Promise<void> {
  const present = [FILE, 'doorward.yml', 'doorward.json'].find((name) => existsSync(name))
  if (present)
    throw new DoorwardError('exists', `${present} already exists, and is unchanged. Edit it, or move it away first.`)
  try {
    writeFileSync(FILE, STARTER, { flag: 'wx' })
  } catch (error) {
    throw new DoorwardError('cannot-write', `Cannot write ${FILE} (${messageOf(error)}). Check this folder's rights.`)
  }
  await print(
    `Wrote ${FILE}. Put your own tools in it, or try it as it is:`,
    `  doorward check read_note '{"path": "../secrets.txt"}'`,
  )
}

export function define(program: Command): void {
  program
    .command('init')
    .summary('write a starter policy')
    .description(`Writes a commented ${FILE} in this folder. It never overwrites a policy.`)
    .addHelpText('after', examples('doorward init'))
    .action(run)
}
