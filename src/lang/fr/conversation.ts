import type { ConversationPack } from '../topics/conversation.ts'

export const conversation: ConversationPack = {
  talk: `non, ne, pas, bien, parfait, daccord, merci, beaucoup, revoir, au, aide, comprends, encore, plus,
    premier, premiere, deuxieme, dernier, autre, numero, pourquoi, vous, tu, sil, plait, peux, pouvez,
    expliquer, repeter, avec, pour, marche`,
  pointers: 'ca, cela, celui, celle, ceux, cest',
  openers: `pourquoi, comment, peux, pouvez, ecris, ecrivez, donne, donnez, explique, raconte, fais, cree, traduis,
    trouve, recommande`,
  links: 'et, aussi, puis, ensuite, mais',
}
