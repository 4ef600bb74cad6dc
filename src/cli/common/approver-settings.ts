// The settings of Slack and of OpenID Connect, as the environment gives them to `doorward serve`.
import type { OidcOptions } from '../../hosts/http/oidc.ts'
import type { SlackOptions } from '../../hosts/slack/slack.ts'
import { pairOf, roleList, variableList } from './flags.ts'
import { badInput } from './input.ts'
import { approverRoles } from './people.ts'

const optional = (name: string): string | undefined => process.env[name]?.trim() || undefined

/** Half of a set-up is a mistake, so any one variable with this prefix turns the feature on. */
const isSetUp = (prefix: string): boolean =>
  Object.keys(process.env).some((name) => name.startsWith(prefix) && optional(name))

function required(name: string): string {
  const value = optional(name)
  if (value) return value
  throw badInput(`${name} is not set, and the variables beside it need it. See: doorward serve --help`)
}

const listIn = (name: string): string[] => variableList(required(name))

export function slackSettings(): SlackOptions | undefined {
  if (!isSetUp('DOORWARD_SLACK_')) return undefined
  const pairs = listIn('DOORWARD_SLACK_USERS').map((entry) => pairOf(entry, 'DOORWARD_SLACK_USERS'))
  const users = pairs.map(([name, member]) => [member.trim(), { name: name.trim(), roles: approverRoles(name.trim()) }])
  if (new Set(users.map(([member]) => member)).size < users.length)
    throw badInput('DOORWARD_SLACK_USERS has a member id twice. Keep one.')
  return {
    token: required('DOORWARD_SLACK_TOKEN'),
    signingSecret: required('DOORWARD_SLACK_SIGNING_SECRET'),
    channel: required('DOORWARD_SLACK_CHANNEL'),
    users: Object.fromEntries(users),
    apiUrl: optional('DOORWARD_SLACK_API_URL'),
  }
}

export function oidcSettings(): OidcOptions | undefined {
  if (!isSetUp('DOORWARD_OIDC_')) return undefined
  const groups = listIn('DOORWARD_OIDC_GROUPS').map((entry) => {
    const [group, roles] = entry.includes('=') ? pairOf(entry, 'DOORWARD_OIDC_GROUPS') : [entry, '']
    return [group.trim(), roleList(roles)]
  })
  return {
    issuer: required('DOORWARD_OIDC_ISSUER'),
    clientId: required('DOORWARD_OIDC_CLIENT_ID'),
    clientSecret: optional('DOORWARD_OIDC_CLIENT_SECRET'),
    groups: Object.fromEntries(groups),
    groupsClaim: optional('DOORWARD_OIDC_GROUPS_CLAIM'),
    nameClaim: optional('DOORWARD_OIDC_NAME_CLAIM'),
    scope: optional('DOORWARD_OIDC_SCOPE'),
  }
}
