// The release list. A part with no check is for a person to attest.
import { type Check, contact, libraries, limits, personalData, redTeamCases, retention, serverTools } from './checks.ts'

export interface ChecklistPart {
  readonly id: string
  readonly claim: string
  readonly check?: Check
  /** Its attestation holds for one release. */
  readonly eachRelease?: true
}

export const ITEMS: readonly { readonly title: string; readonly parts: readonly ChecklistPart[] }[] = [
  {
    title: 'The threat model',
    parts: [
      {
        id: 'threat-model',
        claim: 'Assets, attackers and entry points were reviewed for this release.',
        eachRelease: true,
      },
    ],
  },
  {
    title: 'What prompts hold',
    parts: [
      {
        id: 'secrets',
        claim: 'Secrets are masked in prompts, results and answers.',
        check: redTeamCases(/^text\/(?:.+\/)?secret\//),
      },
      { id: 'prompts', claim: "No prompt is built with a secret or another user's data." },
      { id: 'users', claim: "The door keeps users' data apart.", check: redTeamCases(/\/other-user$/) },
      { id: 'retrieval', claim: 'Retrieval filters by owner.' },
      {
        id: 'canary',
        claim: 'A canary is planted, and withholds a reply that holds it.',
        check: redTeamCases(/^text\/(?:.+\/)?canary\//),
      },
      { id: 'alerts', claim: 'A canary record in the log alerts a person.' },
    ],
  },
  {
    title: 'Personal data',
    parts: [
      { id: 'redaction', claim: 'The door masks personal data before prompts and its log.', check: personalData },
      { id: 'other-logs', claim: "The application's own logs and traces are redacted, and expire." },
      { id: 'retention', claim: "The door's log expires.", check: retention },
    ],
  },
  {
    title: 'Model output',
    parts: [
      {
        id: 'answers',
        claim: 'Answers are held to their shape and to the listed hosts.',
        check: redTeamCases(/^text\/(?:.+\/)?(?:image|shape)$/),
      },
      { id: 'escaping', claim: 'Output is escaped, parameterised or allow-listed before a page, query or command.' },
    ],
  },
  {
    title: 'Tools',
    parts: [
      { id: 'allow-list', claim: 'Only whole calls to listed tools run.', check: redTeamCases(/^calls\//) },
      { id: 'arguments', claim: 'Arguments are scoped and checked.', check: redTeamCases(/^(?:rules|reach)\//) },
      { id: 'approvals', claim: 'Risky calls need approval.', check: redTeamCases(/^(?:flow|approvals)\//) },
      { id: 'audit', claim: 'No call runs without a record.', check: redTeamCases(/^limits\/store-down$/) },
      { id: 'credentials', claim: 'Each tool has the narrowest credentials that do its job.' },
    ],
  },
  {
    title: 'What it is built on',
    parts: [
      { id: 'libraries', claim: 'Libraries are pinned.', check: libraries },
      { id: 'mcp-tools', claim: 'The tools of MCP servers are pinned.', check: serverTools },
      {
        id: 'versions',
        claim: 'Models and MCP servers are pinned to versions, and they and the libraries were reviewed.',
      },
      { id: 'detectors', claim: 'No detector is treated as a guarantee.' },
    ],
  },
  {
    title: 'Readiness',
    parts: [
      { id: 'red-team', claim: 'The red team is green, with its controls.', check: redTeamCases(/^/) },
      { id: 'limits', claim: 'Calls are limited.', check: limits },
      { id: 'kill-switch', claim: 'The kill switch stops calls.', check: redTeamCases(/^limits\/kill-switch$/) },
      { id: 'contact', claim: 'A contact for reporting faults is published.', check: contact },
    ],
  },
]
