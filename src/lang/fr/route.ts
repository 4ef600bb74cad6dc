import type { RoutePack } from '../topics/route.ts'

export const route: RoutePack = {
  stop: 'arrete, arretez, arreter, arrete tout, arrete ca, annule, annulez, annuler',
  alarms: 'non, attendez',
  risk: `supprime, supprimez, supprimer, effacez, effacer, efface, detruis, ecrase, desinstalle, executez, executer, publie,
    publier, paie, paye, payez, virement, mot de passe, identifiants, cle privee`,
  joiners: 'et, ou, mais, puis, ensuite, aussi, apres, avant, quand, lorsque',
  courtesy: `le, la, les, un, une, sil te plait, sil vous plait, stp, svp, merci, bonjour, maintenant, peux tu,
    pouvez vous, pourrais tu, je veux, je voudrais`,
  polite: 'peux tu, pouvez vous, pourrais tu, sil te plait, sil vous plait',
  filler: 'moi, de, du, des',
  questionFiller: 'quel, quelle, est, sont, il, montre',
  questionWords: 'quel, quelle, quels, quelles, combien, qui',
  stateVerbs: 'est, sont, etait, ete',
  functionWords: 'je, jai, dans, aujourdhui',
  yes: 'oui, ouais, exactement',
  wishes: 'veux, souhaite, besoin',
  undoing: 'annule, annuler, supprime, supprimer, arrete, arreter, resilier',
  undoingPrefixes: 'de, des',
  opposites: 'allume/eteins, allumer/eteindre, monte/baisse, ouvre/ferme, ouvrir/fermer, acheter/vendre',
  numerals: 'zero, -, deux, trois, quatre, cinq, six, -, huit, neuf, dix, onze, douze',
  questions: {
    mean: 'Vouliez-vous dire "%" ?',
    which: 'Lequel : % ?',
    number: 'Quel nombre ?',
    vague: 'Que dois-je faire de "%" ?',
  },
}
