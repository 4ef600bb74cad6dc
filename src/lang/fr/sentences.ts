import type { SentencesPack } from '../topics/sentences.ts'

export const sentences: SentencesPack = {
  answered: "C'est fait.",
  pending: "Cette action attend une approbation et n'a pas encore été exécutée.",
  denied: "Cette action a été refusée, je ne l'ai donc pas effectuée.",
  failed: "Une erreur s'est produite et je n'ai pas pu terminer.",
  unmatched: 'Je ne peux pas traiter cette demande.',
  stopped: 'Arrêté.',
  refused: 'Je ne peux pas accepter ce message.',
  'off-topic': 'Je ne peux pas vous aider sur ce sujet ici.',
  declined: 'Je ne peux pas vous aider sur ce point.',
  'out-of-steps': "J'ai atteint le nombre maximal d'étapes avant de terminer.",
  'false-claim': "Je ne l'ai pas fait : aucune action de ce type n'a été exécutée.",
  'nothing-ran': "Je n'ai pas pu le faire : chaque outil essayé a été refusé ou a échoué.",
  ran: 'Ce qui a été exécuté :',
  unusable: "Je n'ai pas obtenu de réponse exploitable.",
}
