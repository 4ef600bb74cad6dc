import type { ConversationPack } from '../topics/conversation.ts'

export const conversation: ConversationPack = {
  talk: `no, bueno, bien, perfecto, genial, muchas, adios, buenos, buenas, dias, tardes, perdon, ayuda, entiendo,
    repite, repetir, explicar, otra, otro, vez, mas, primero, primera, segundo, segunda, tercero, ultimo,
    opcion, numero, por, favor, todavia, funciona, lo, con, para`,
  pointers: 'eso, esto, ese, esa, este, esos',
  openers: `como, quien, cuando, puedes, podrias, escribe, escribeme, dame, explica, explicame, haz, crea, traduce,
    resume, busca, recomienda, cuentame`,
  links: 'y, tambien, luego, ademas, pero',
}
