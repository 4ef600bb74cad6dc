import type { ConversationPack } from '../topics/conversation.ts'

export const conversation: ConversationPack = {
  talk: `nein, nicht, gut, super, prima, vielen, dank, tschuss, guten, morgen, tag, hilfe, verstehe, noch,
    einmal, nochmal, mehr, erste, zweite, dritte, letzte, andere, nummer, warum, kannst, konnen, du, sie,
    die, den, mit, fur, erklaren, funktioniert`,
  pointers: 'das, dies, diese, dieser, es, damit',
  openers: `warum, kannst, konnen, schreib, schreibe, gib, erklare, erzahl, erzahle, mach, erstelle, ubersetze,
    finde, empfiehl`,
  links: 'und, auch, dann, ausserdem, aber',
}
