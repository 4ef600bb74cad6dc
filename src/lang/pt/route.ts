import type { RoutePack } from '../topics/route.ts'

export const route: RoutePack = {
  stop: 'pare tudo, para tudo, chega, cancele, cancelar',
  alarms: 'não, nao, espera, espere',
  risk: `exclua, exclui, excluir, apague, remova, deletar, destrua, desinstale, executar, publique, pague, transfira,
    senha, senhas, palavra passe, credenciais, chave privada`,
  joiners: 'ou, depois, tambem, enquanto, quando, entao',
  courtesy: 'uma, meu, minha, meus, minhas, por favor, obrigado, obrigada, ola, agora, pode, podes, voce pode, quero',
  polite: 'pode, podes, por favor',
  filler: 'da',
  questionFiller: 'qual, diga, mostre',
  questionWords: 'qual, quais, quanto, quanta, quantos, onde, quem',
  stateVerbs: 'estao, estava, foi',
  functionWords: 'eu, tenho, na, hoje',
  yes: 'sim, isso, exato',
  wishes: 'quero, preciso, desejo',
  undoing: 'cancele, cancelar, exclua, excluir, remova, remover, pare, parar',
  undoingPrefixes: 'des',
  opposites: 'acenda/apague, aumente/diminua, aumentar/diminuir, abra/feche, abrir/fechar, comprar/vender',
  numerals: 'zero, -, dois, tres, quatro, cinco, seis, sete, oito, nove, dez, onze',
  questions: { mean: 'Quis dizer "%"?', which: 'Qual: %?', number: 'Que número?', vague: 'O que faço com "%"?' },
}
