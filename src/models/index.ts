// `doorward/models`: from provider clients and local models to plain functions.

export type { Embedder } from '../base/embedder.ts'
export type {
  GuardModel,
  Message,
  Model,
  ModelCall,
  ModelReply,
  ModelRequest,
  Part,
  ToolDefinition,
} from '../base/model.ts'
export type { Moderator } from '../base/moderator.ts'
export type { Finder, Span } from '../base/span.ts'
export { type AnthropicClient, anthropic } from './anthropic.ts'
export {
  type LocalGuardOptions,
  type LocalNerOptions,
  type LocalOptions,
  localEmbedder,
  localGuard,
  localNer,
} from './local/index.ts'
export { type ChatClient, openaiChat } from './openai-chat.ts'
export { type ModerationClient, openaiModerator } from './openai-moderation.ts'
export { openaiResponses, type ResponsesClient } from './openai-responses.ts'
export { type PromptGuardOptions, promptGuard } from './prompt-guard.ts'
export { type Line, type ScriptedModel, scripted } from './scripted.ts'
export type { ProviderOptions } from './wire.ts'
