// What a sample may use without declaring it: the things that the reader's own program has.
declare const door: import('doorward').Door
declare const chat: import('doorward').Conversation
declare const policy: import('doorward').Policy
declare const store: import('doorward').Store
declare const model: import('doorward').Model
declare const tools: Record<string, import('doorward').Tool>
declare const id: string
declare const user: string
declare const text: string
