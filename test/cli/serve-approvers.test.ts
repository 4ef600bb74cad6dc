// What `doorward serve` makes of the variables for Slack and OpenID Connect.
import { afterEach, expect, test, vi } from 'vitest'
import { oidcSettings, slackSettings } from '../../src/cli/common/approver-settings.ts'
import { serve } from '../../src/hosts/http/server.ts'
import { memory } from '../../src/index.ts'

vi.mock('@slack/web-api', () => Promise.reject(new Error('Cannot find package')))
afterEach(() => vi.unstubAllEnvs())

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(`DOORWARD_${name}`, value)
}
const SLACK = {
  SLACK_TOKEN: 't',
  SLACK_SIGNING_SECRET: 's\r\n',
  SLACK_CHANNEL: 'C1',
  SLACK_USERS: 'ana=UANA,\nben=UBEN',
}

test('neither is on by default, and half of a set-up is an error', () => {
  expect([slackSettings(), oidcSettings()]).toEqual([undefined, undefined])
  setEnv({ ...SLACK, SLACK_SIGNING_SECRET: '', OIDC_ISSUER: 'https://login.example.com' })
  expect(slackSettings).toThrow('DOORWARD_SLACK_SIGNING_SECRET is not set')
  expect(oidcSettings).toThrow('DOORWARD_OIDC_GROUPS is not set')
})

test('people and groups get their roles', () => {
  setEnv({ ...SLACK, APPROVER_ROLES: 'ana=manager+finance' })
  setEnv({
    OIDC_ISSUER: 'https://login.example.com',
    OIDC_CLIENT_ID: 'door',
    OIDC_GROUPS: 'leads=manager+finance,support',
  })
  expect(slackSettings()).toMatchObject({
    signingSecret: 's',
    users: { UANA: { name: 'ana', roles: ['manager', 'finance'] }, UBEN: { name: 'ben', roles: [] } },
  })
  expect(oidcSettings().groups).toEqual({ leads: ['manager', 'finance'], support: [] })
})

test("without Slack's SDK, the server does not start, and says what to install", async () => {
  setEnv(SLACK)
  const options = { file: undefined, store: memory(), host: '127.0.0.1', port: 0, warn: () => {} }
  await expect(serve({ ...options, slack: slackSettings() })).rejects.toThrow('npm install @slack/web-api')
})
