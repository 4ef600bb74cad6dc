import type { RoutePack } from '../topics/route.ts'

export const route: RoutePack = {
  stop: 'ferma, fermati, ferma tutto, smettila, annulla, interrompi',
  alarms: 'aspetta',
  risk: `cancella, cancellare, eliminare, rimuovi, distruggi, sovrascrivi, disinstalla, esegui, pubblica, pagare, bonifico,
    trasferisci, credenziali, chiave privata`,
  joiners: 'oppure, dopo, anche, quando, mentre, prima di, e poi',
  courtesy: 'il, gli, mio, per favore, per piacere, grazie, adesso, subito, puoi, potresti, vorrei, voglio',
  polite: 'puoi, potresti, per favore',
  filler: 'di, della',
  questionFiller: 'che, qual, quale, dimmi, mostra',
  questionWords: 'che, qual, quale, quali, quanto, quanti, dimmi',
  stateVerbs: 'sono, stato, stata',
  functionWords: 'nel, nella, oggi',
  yes: 'certo, esatto',
  wishes: 'voglio, desidero',
  undoing: 'annulla, annullare, cancella, cancellare, disdire, eliminare, ferma',
  undoingPrefixes: 'dis',
  opposites: `accendi/spegni, accendere/spegnere, alza/abbassa, apri/chiudi, aprire/chiudere, blocca/sblocca,
    comprare/vendere`,
  numerals: 'zero, uno, -, tre, quattro, cinque, -, sette, -, nove, dieci, undici, dodici',
  questions: { mean: 'Intendevi "%"?', which: 'Quale: %?', number: 'Quale numero?', vague: 'Che cosa faccio con "%"?' },
}
