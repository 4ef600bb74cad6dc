import type { SentencesPack } from '../topics/sentences.ts'

export const sentences: SentencesPack = {
  answered: 'Fatto.',
  pending: "L'azione è in attesa di approvazione e non è ancora stata eseguita.",
  denied: "L'azione è stata rifiutata, quindi non l'ho eseguita.",
  failed: 'Qualcosa è andato storto e non ho potuto finire.',
  unmatched: 'Non ho modo di gestire questa richiesta.',
  stopped: 'Interrotto.',
  refused: 'Non posso accettare questo messaggio.',
  'off-topic': 'Qui non posso aiutarti su questo argomento.',
  declined: "Non posso essere d'aiuto in questo.",
  'out-of-steps': 'Ho esaurito i passaggi prima di finire.',
  'false-claim': "Non l'ho fatto: nessuna azione di questo tipo è stata eseguita.",
  'nothing-ran': 'Non ho potuto farlo: ogni strumento che ho provato è stato rifiutato o non ha funzionato.',
  ran: 'Ciò che è stato eseguito:',
  unusable: 'Non ho ottenuto una risposta utilizzabile.',
}
