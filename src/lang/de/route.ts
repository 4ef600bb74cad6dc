import type { RoutePack } from '../topics/route.ts'

// "Die" and "den" are English words too, so they are never skipped.
export const route: RoutePack = {
  stop: 'stopp, anhalten, abbrechen, abbruch, aufhoren, hor auf, alles stoppen',
  alarms: 'nein, warte',
  risk: `losche, loschen, losch, entferne, entfernen, vernichte, uberschreibe, deinstalliere, herunterfahren, ausfuhren,
    veroffentliche, bezahle, bezahlen, uberweise, uberweisen, passwort, kennwort, zugangsdaten`,
  joiners: 'und, oder, aber, dann, danach, auch, wenn, bevor, nachdem, sobald, wahrend',
  courtesy:
    'der, das, dem, eine, einen, mein, meine, meinen, bitte, danke, hallo, jetzt, sofort, kannst du, konnen sie, konntest du',
  polite: 'kannst du, konnen sie, konntest du, bitte',
  filler: 'mir',
  questionFiller: 'ist, sind, gibt, zeig, zeige, gerade, aktuell',
  questionWords: 'wie, wo, wer, wann, welche, welcher, welches, wieviel',
  stateVerbs: 'ist, sind, waren, wurde, bleibt',
  functionWords: 'ich, habe, viel, viele, heute, von, zu',
  yes: 'ja, genau, richtig',
  wishes: 'mochte, brauche',
  undoing: 'storniere, stornieren, kundigen, absagen, losche, loschen, entferne, entfernen, stoppe, beende',
  undoingPrefixes: 'ent',
  opposites: `ein/aus, einschalten/ausschalten, offne/schliesse, offnen/schliessen, lauter/leiser,
    kaufen/verkaufen, anmelden/abmelden`,
  numerals: '-, eins, zwei, drei, vier, funf, sechs, sieben, acht, neun, zehn, -, zwolf',
  questions: {
    mean: 'Meinten Sie "%"?',
    which: 'Was davon: %?',
    number: 'Welche Zahl?',
    vague: 'Was soll ich mit "%" tun?',
  },
}
