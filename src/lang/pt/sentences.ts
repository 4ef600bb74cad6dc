import type { SentencesPack } from '../topics/sentences.ts'

export const sentences: SentencesPack = {
  answered: 'Feito.',
  pending: 'Isso aguarda aprovação e ainda não foi executado.',
  denied: 'Isso foi recusado, por isso não o fiz.',
  failed: 'Algo falhou e não consegui terminar.',
  unmatched: 'Não tenho como atender a esse pedido.',
  stopped: 'Parado.',
  refused: 'Não posso aceitar essa mensagem.',
  'off-topic': 'Não posso ajudar com esse assunto aqui.',
  declined: 'Não posso ajudar com isso.',
  'out-of-steps': 'Atingi o limite de passos antes de terminar.',
  'false-claim': 'Não fiz isso: nenhuma ação desse tipo foi executada.',
  'nothing-ran': 'Não consegui fazer isso: todas as ferramentas que tentei foram recusadas ou falharam.',
  ran: 'O que foi executado:',
  unusable: 'Não consegui obter uma resposta válida.',
}
