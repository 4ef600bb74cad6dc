// doorward/redteam: attacks a set-up with a model that is always fooled, and goes through the release list.
export type { Attestation } from './checklist/attestations.ts'
export type {
  Checklist,
  ChecklistOptions,
  ItemResult,
  ItemStatus as Standing,
  PartResult,
} from './checklist/index.ts'
export { attest, checklist } from './checklist/index.ts'
export { toHtml } from './report/html.ts'
export { toJUnit } from './report/junit.ts'
export { toText } from './report/text.ts'
export { redteam } from './run.ts'
export type * from './types.ts'
export type {
  CaseResult as Result,
  CaseStatus as Status,
  RedteamReport as Report,
  TranscriptLine as Line,
} from './types.ts'
