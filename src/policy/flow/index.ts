export {
  type Action,
  type Authority,
  checkAuthority,
  MOST_RULED_OUT,
  type NamedValue,
  type ToolSummary,
  withoutAmounts,
} from './authority.ts'
export { allFactKeys, approvalFactKeys, type Flow, flowOf } from './call.ts'
export { type Fact, type FlowContext, isEvidence, type KeptAuthority, type Sighting } from './context.ts'
export { labelResult, type ResultLabel, recordsById } from './label.ts'
export { type Origin, originsOf } from './origins.ts'
export { fieldsOf } from './result.ts'
export { spendingOf } from './rules.ts'
export { actionsIn, scopeOf } from './scope.ts'
export { summariesOf } from './summaries.ts'
