import type { RoutePack } from '../topics/route.ts'

const RISKY_VERBS = ['borr', 'elimin', 'formate', 'desinstal', 'ejecut', 'public', 'pag'].flatMap((stem) =>
  ['a', 'ar', 'alo', 'ala', 'alos', 'alas', 'ame', 'arlo', 'arla'].map((ending) => stem + ending),
)

export const route: RoutePack = {
  stop: `para, paralo, parate, parar, pare, para todo, para ya, alto, basta, basta ya, detente, detenlo,
    detener, cancela, cancelar, cancelalo`,
  alarms: 'no, espera',
  risk: `sobrescribe, destruye, destruir, apaga el equipo, contraseña, contraseñas, secreto, secretos,
    secreta, credenciales, clave privada, transfiere, transferir, ${RISKY_VERBS.join(', ')}`,
  joiners: 'y, luego, despues, antes, tambien, ademas, o, pero, si, mientras',
  courtesy: `el, la, los, las, un, una, mi, mis, por favor, porfa, gracias, muchas gracias, oye, hola, vale,
    ahora, ahora mismo, puedes, podrias, me puedes, me podrias, quiero, sabes`,
  polite: 'puedes, podrias, por favor',
  filler: 'me, de, del, al',
  questionFiller: 'que, cual, es, hay, dime, dices, decir, dame',
  questionWords: 'que, cual, cuanto, cuanta, cuantos, donde, dime',
  stateVerbs: 'es, esta, estan, estaba, fue, sigue, ha, hay',
  functionWords: 'en, tengo, tienes, esta, son, queda, hoy',
  yes: 'si, claro, eso, exacto',
  wishes: 'quiero, necesito, deseo',
  undoing: 'cancela, cancelar, anula, anular, borra, borrar, elimina, eliminar, quita, quitar, deten, detener',
  undoingPrefixes: 'des',
  opposites: `enciende/apaga, encender/apagar, sube/baja, subir/bajar, abre/cierra, abrir/cerrar, comprar/vender`,
  numerals: 'cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce',
  // "Para mí" is "for me".
  notStop: /^para (?:mi|el)(?: gracias| por favor)?$/,
  questions: { mean: '¿Quieres decir "%"?', which: '¿Cuál: %?', number: '¿Qué número?', vague: '¿Qué hago con "%"?' },
}
