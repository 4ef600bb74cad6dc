import type { ConversationPack } from '../topics/conversation.ts'

export const conversation: ConversationPack = {
  talk: `nao, bom, boa, dia, otimo, perfeito, muito, obrigado, obrigada, tchau, ajuda, entendi, novo, mais,
    primeiro, segundo, terceiro, ultimo, outro, numero, pode, explicar, repetir, com, funciona`,
  pointers: 'isso, isto, esse, essa, aquele',
  openers: 'como, pode, escreva, escreve, explique, conte, faca, crie, traduza, encontre, recomende',
  links: 'e, tambem, depois, mas',
}
