// Written by scripts/languages.mjs. Do not edit.
import { conversation as de } from '../de/conversation.ts'
import { conversation as en } from '../en/conversation.ts'
import { conversation as es } from '../es/conversation.ts'
import { conversation as fr } from '../fr/conversation.ts'
import { conversation as it } from '../it/conversation.ts'
import { conversation as pt } from '../pt/conversation.ts'
import type { ConversationPack } from '../topics/conversation.ts'

export const conversationPacks: Readonly<Record<string, ConversationPack>> = {
  en,
  de,
  es,
  fr,
  it,
  pt,
}
