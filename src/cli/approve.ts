// doorward approve: lets a waiting call run once, as it is or edited.
import { type Command, Option } from 'commander'
import type { Json, JsonObject } from '../base/json.ts'
import { quoted } from '../base/visible.ts'
import { describeApproval } from '../hosts/terminal.ts'
import { pairOf, repeated } from './common/flags.ts'
import { badInput, objectOf } from './common/input.ts'
import { examples, printAll } from './common/output.ts'
import { byOption, personOf, type StoreFlags, storeOption, withStore } from './common/store.ts'
import { answeredCall, findWaiting, ID_HELP } from './common/waiting.ts'

interface Flags extends StoreFlags {
  readonly args?: string
  readonly set?: string[]
  readonly unset?: string[]
  readonly grant?: boolean
}

function jsonOf(text: string, name: string): Json {
  const { value, ...more } = objectOf(`{"value": ${text}}`, `{${quoted(name)}: VALUE}`)
  if (value === undefined || Object.keys(more).length) throw badInput(`Give ${quoted(name)} one JSON value.`)
  return value
}

function edit(asked: JsonObject, { set = [], unset = [] }: Flags): JsonObject {
  const args = new Map(Object.entries(asked))
  for (const name of unset)
    if (!args.delete(name)) throw badInput(`The call has no argument ${quoted(name)}. See: doorward approvals`)
  for (const flag of set) {
    const [name, text] = pairOf(flag, '--set')
    // A misspelt name would approve the value that the person meant to change.
    if (!args.has(name)) throw badInput(`The call has no argument ${quoted(name)}. To add one, use --args.`)
    args.set(name, typeof args.get(name) === 'string' ? text : jsonOf(text, name))
  }
  return Object.fromEntries(args)
}

function run(typed: string, flags: Flags): Promise<void> {
  return withStore(flags, async (control) => {
    const by = personOf(flags)
    const { id, approval } = await findWaiting(control, typed)
    if (flags.args?.trim() === '') throw badInput('--args is empty. For no arguments at all, give {}.')
    let args = flags.args === undefined ? undefined : objectOf(flags.args, '--args')
    if (flags.set || flags.unset) args = approval && edit(approval.args, flags)
    const approved = answeredCall(await control.approve(id, { by, args, grant: flags.grant }))
    const next = args ? 'The edit is checked against the policy; if it passes, the call runs' : 'It runs'
    await printAll([
      ...describeApproval(approved),
      '',
      `Approved by ${by}. ${next} once, when the application resumes it.`,
    ])
  })
}

export function define(program: Command): void {
  program
    .command('approve')
    .summary('let a waiting call run once')
    .description('Lets a waiting call run once, as it is or edited. The application runs it, when it resumes the call.')
    .argument('<id>', ID_HELP)
    .option('--set <name=value>', 'change an argument: text if it is text now, else JSON; repeat for more', repeated)
    .option('--unset <name>', 'drop an argument; repeat for more', repeated)
    .addOption(new Option('--args <json>', 'replace all of the arguments').conflicts(['set', 'unset']))
    .option('--grant', 'also grant the tool, and the files in its folders, for this conversation; new destinations ask')
    .addOption(byOption())
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'doorward approve 3f9a',
        'doorward approve 3f9a --set amount=20 --unset cc',
        `doorward approve 3f9a --args '{"to": "team@example.com", "body": "Hello"}'`,
      ),
    )
    .action(run)
}
