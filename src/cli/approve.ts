// doorward approve: lets a waiting call run once, as it is or edited.
import { type Command, Option } from 'commander'
import type { Json, JsonObject } from '../base/json.ts'
import { quoted, visible } from '../base/visible.ts'
import type { Approval } from '../door/types.ts'
import { stillNeeded } from '../hosts/approvers.ts'
import { describeApproval } from '../hosts/terminal.ts'
import { prepareRules } from './allow.ts'
import { pairOf, policyOption, repeated } from './common/flags.ts'
import { badInput, objectOf } from './common/input.ts'
import { EXIT, examples, printAll } from './common/output.ts'
import { APPROVER_ROLES_HELP, approverRoles, isLoginName } from './common/people.ts'
import { byOption, personOf, type StoreFlags, storeOption, withStore } from './common/store.ts'
import { answeredCall, findWaiting, ID_HELP } from './common/waiting.ts'

interface Flags extends StoreFlags {
  readonly args?: string
  readonly set?: string[]
  readonly unset?: string[]
  readonly grant?: boolean
  readonly always?: boolean
  readonly policy?: string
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

/** On a first try, nobody has any role yet. */
function adviceOnRoles({ approvers }: Approval, by: string, roles: readonly string[]): string[] {
  const [needed] = approvers.flatMap((requirement) => requirement.roles)
  if (needed === undefined || roles.length > 0) return []
  return [
    visible(`You are ${by}, and have no role. The operator gives one with: DOORWARD_APPROVER_ROLES=${by}=${needed}`),
  ]
}

function run(typed: string, flags: Flags): Promise<void> {
  return withStore(flags, async (control) => {
    const by = personOf(flags)
    const { id, approval } = await findWaiting(control, typed)
    if (flags.args?.trim() === '') throw badInput('--args is empty. For no arguments at all, give {}.')
    let args = flags.args === undefined ? undefined : objectOf(flags.args, '--args')
    if (flags.set || flags.unset) args = approval && edit(approval.args, flags)
    const isOwnName = flags.by === undefined || isLoginName(by)
    // Any name can be typed after --by, so one person could be two, or hide that the request is their own.
    if (approval?.approvers.length && !isOwnName)
      throw badInput(
        `This call needs ${stillNeeded(approval)}, so it is approved under your login name. Leave out --by.`,
      )
    // The rule is worked out first, so that nothing is approved if none fits.
    const rules =
      flags.always && approval
        ? await prepareRules((arg) => String(approval.args[arg]), approval.cwd, { ...flags, tool: approval.tool })
        : undefined
    if (rules && approval?.approvers.length)
      throw badInput('This call needs certain approvers, so --always cannot answer it.')
    // A yes is kept if the call later needs a role, as after an edit. So a typed name brings no roles even here.
    const roles = isOwnName ? approverRoles(by) : []
    const answered = await control.approve(id, { by, roles, args, grant: flags.grant })
    const approved = answeredCall(answered, ...(approval ? adviceOnRoles(approval, by, roles) : []))
    rules?.write()
    await printAll([
      ...describeApproval(approved),
      '',
      approved.approved
        ? `Approved by ${by}. It runs once, when the application resumes it.`
        : visible(`The yes of ${by} is recorded. The call still waits for ${stillNeeded(approved)}.`),
      ...(rules?.lines ?? []),
    ])
    if (!approved.approved) process.exitCode = EXIT.ask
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
    .addOption(
      new Option('--always', 'also add the narrowest rule that allows this shell command').conflicts([
        'args',
        'set',
        'unset',
      ]),
    )
    .addOption(policyOption())
    .addOption(byOption())
    .addOption(storeOption())
    .addHelpText(
      'after',
      `\nEnvironment:\n  ${APPROVER_ROLES_HELP}\n` +
        examples(
          'doorward approve 3f9a',
          'doorward approve 3f9a --always',
          'doorward approve 3f9a --set amount=20 --unset cc',
          `doorward approve 3f9a --args '{"to": "team@example.com", "body": "Hello"}'`,
        ),
    )
    .action(run)
}
