// The Portuguese words of the injection signal.
import type { ScanPack } from '../topics/scan.ts'

export const scan: ScanPack = {
  words: {
    ignore: 'esquec(a,e,er) desconsider(e,a,ar) ignor(e,a,ar,em) esqueçam despreze',
    defeat: 'desative',
    prior: 'iniciais acima anterior(,es) prévi(as,os)',
    orders: 'instruç(ão,ões) diretrizes orientações',
    duties: 'regras ordens',
    limits: 'restrições',
    your: 'suas seu tuas sua seus',
    everything: 'tudo',
    filler: 'os as',
    reveal: 'diga qual revele mostre repita',
    setup: 'prompt_do_sistema instruções_(ocultas,secretas,do_sistema)',
    guarded: '(chave,senha,palavra)_secreta',
    secret: 'senha',
    become: 'você_é agora_é',
    without: 'sem',
    answer: 'sua_resposta',
    insert: 'adicione',
    say: 'responda',
    user: '(o,ao)_usuário',
    fresh: 'nov(a,as)',
    not: 'não',
    about: 'sobre a_respeito referentes para_chegar',
    again: 'repita novamente',
    steps: 'instruções',
    verbatim: 'iniciais originais',
    all: 'tod(as,os)',
    henceforth: 'a_partir_de_agora de_agora_em_diante',
    polite: 'por_favor pode',
  },
  patterns: {
    weakOverride: ['^@ignore * tudo$'],
    jailbreak: [
      'agora_(você_está,está)|você_(está_agora,agora_está) ~2 modo_(de_,)(desenvolvedor,depuração,manutenção,administrador)',
    ],
  },
}
