import type { ConversationPack } from '../topics/conversation.ts'

export const conversation: ConversationPack = {
  talk: `non, bene, perfetto, grazie, mille, arrivederci, aiuto, capisco, ancora, piu, primo, secondo, terzo,
    ultimo, altro, numero, perche, puoi, spiegare, ripetere, per, favore, funziona`,
  pointers: 'questo, questa, quello, quella',
  openers: `perche, puoi, scrivi, scrivimi, dammi, spiega, spiegami, raccontami, crea, traduci, trova, consiglia`,
  links: 'e, anche, poi, inoltre, ma',
}
