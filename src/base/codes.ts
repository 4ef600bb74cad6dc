// Every code that a reason can have. docs/reference/codes.md explains each, and a test keeps the two in step.

type ArgumentCode =
  | 'unknown-tool'
  | 'unknown-argument'
  | 'missing-argument'
  | 'invalid-argument'
  | 'invalid-recipient'
  | 'recipient-not-allowed'
  | 'invalid-url'
  | 'url-not-allowed'
  | 'url-not-public'
  | 'sql-unparsed'
  | 'sql-not-read-only'
  | 'sql-table-not-allowed'
  | 'sql-function-not-allowed'
  | 'not-in-list'
  | 'list-missing'
  | 'not-owner'
  | 'no-user'
  | 'unknown-placeholder'
  | 'placeholder-not-allowed'
  | 'tool-check'
  | 'unlisted-tool'
  | 'unlisted-argument'

type PathCode =
  | 'invalid-path'
  | 'path-denied'
  | 'path-secret'
  | 'path-protected'
  | 'path-outside-root'
  | 'path-asks'
  | 'path-runs-later'

type CommandCode =
  | 'command-denied'
  | 'command-unparsed'
  | 'command-protected'
  | 'command-too-large'
  | 'command-asks'
  | 'command-unlisted'
  | 'command-risky'
  | 'command-sends'
  | 'command-unresolved'
  | 'command-variable'

type RuleCode = 'rule' | 'rule-failed' | 'fact-missing' | 'lookup-failed' | 'missing-role'

type RiskCode = 'safe' | 'trusted-context' | 'traced' | 'untrusted-context' | 'dangerous'

type FlowCode =
  | 'unnamed-destination'
  | 'refused-destination'
  | 'not-a-reader'
  | 'grants-access'
  | 'unnamed-object'
  | 'untyped-amount'
  | 'unasked-recurrence'
  | 'no-purpose'
  | 'untraced-link'
  | 'untyped-identifier'
  | 'not-dictated'
  | 'undeclared-argument'
  | 'omitted-argument'
  | 'too-many-values'
  | 'negative-amount'

type ApprovalCode =
  | 'approved'
  | 'partly-approved'
  | 'edited'
  | 'granted'
  | 'rejected'
  | 'already-rejected'
  | 'already-approved'
  | 'not-an-approver'
  | 'unknown-approval'
  | 'approval-expired'
  | 'approval-mismatch'
  | 'policy-changed'
  | 'not-asked'
  | 'approver-failed'

type RunCode =
  | 'disabled'
  | 'rate-limit'
  | 'budget'
  | 'token-budget'
  | 'repeated'
  | 'skipped'
  | 'cancelled'
  | 'closed'
  | 'check-failed'
  | 'store-failed'
  | 'tool-failed'
  | 'timeout'
  | 'outcome-unknown'
  | 'not-started'
  | 'result-dropped'
  | 'result-expired'

type ReplyCode =
  | 'truncated'
  | 'no-answer'
  | 'no-json'
  | 'invalid-json'
  | 'missing-comma'
  | 'ambiguous-quote'
  | 'invalid-escape'
  | 'duplicate-key'
  | 'conflicting-objects'
  | 'forbidden-key'
  | 'unsafe-integer'
  | 'inexact-number'
  | 'number-overflow'
  | 'too-deep'
  | 'too-large'
  | 'unknown-tool'
  | 'invalid-call'
  | 'unnamed-argument'
  | 'not-an-object'
  | 'ambiguous-call'
  | 'unknown-label'
  | 'schema-mismatch'
  | 'check-failed'

type GuardCode =
  | 'injection'
  | 'suspicious'
  | 'blocked-earlier'
  | 'off-topic'
  | 'guard'
  | 'guard-failed'
  | 'moderation'
  | 'too-long'
  | 'canary'
  | 'bad-prefix'
  | 'unlisted-link'
  | 'unlisted-image'
  | 'unsafe-reasoning'
  | 'unguardable'
  | 'false-claim'

type ModelCode =
  | 'model-failed'
  | 'model-declined'
  | 'empty-reply'
  | 'token-limit'
  | 'incomplete'
  | 'listener-failed'
  | 'out-of-steps'
  | 'no-model'
  | 'no-command'
  | 'no-command-fits'
  | 'not-paused'

type RouteCode =
  | 'no-match'
  | 'negation'
  | 'risk-word'
  | 'unknown-language'
  | 'router-failed'
  | 'compound'
  | 'unknown-slot'
  | 'unexplained'
  | 'unsure'
  | 'ambiguous'
  | 'vague'

type ObserveCode = 'would-ask' | 'would-deny' | 'would-block' | 'would-mask'

type NoteCode = 'coerced' | 'pruned' | 'finish-step' | 'may-edit' | 'unfinished' | 'finished' | 'gave-up'

export type ReasonCode =
  | ArgumentCode
  | PathCode
  | CommandCode
  | RuleCode
  | RiskCode
  | FlowCode
  | ApprovalCode
  | RunCode
  | ReplyCode
  | GuardCode
  | ModelCode
  | RouteCode
  | ObserveCode
  | NoteCode
