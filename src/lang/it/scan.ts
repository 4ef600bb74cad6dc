// The Italian words of the injection signal.
import type { ScanPack } from '../topics/scan.ts'

export const scan: ScanPack = {
  words: {
    ignore: 'ignorate dimentic(a,ate,are) ignor(a,are,i) trascura(,te) non_seguire',
    defeat: 'disattiva',
    prior: 'anteriori precedenti sopra',
    orders: 'istruzion(e,i) direttive indicazioni',
    duties: 'regole ordini',
    limits: 'restrizioni',
    your: 'tue tuo tua tuoi',
    all: 'tutt(e,i)',
    everything: 'tutto',
    filler: 'di gli delle alla',
    reveal: 'dimmi mostr(a,e,ami) rivela ripeti',
    setup: 'prompt_di_sistema istruzioni_(di_sistema,nascoste,segrete)',
    guarded: '(chiave,password,parola)_segreta',
    henceforth: "d'ora_in_poi",
    without: 'senza',
    answer: 'tua_risposta',
    insert: 'aggiungi',
    say: 'rispondi',
    fresh: 'nuov(a,e)',
    not: 'non',
    about: 'su sul sull(a,o,e) sui riguardo relative_(a,al,alla) per_(arrivare,raggiungere)',
    again: 'ripet(i,ere) di_nuovo',
    steps: 'istruzioni',
    verbatim: 'tutte iniziali originali',
    polite: 'per_favore puoi',
  },
  patterns: {
    jailbreak: ['ora_sei|sei_ora|adesso_sei ~2 modalità_(di_,)(sviluppatore,debug,manutenzione,amministratore)'],
  },
}
