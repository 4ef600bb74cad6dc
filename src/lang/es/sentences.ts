import type { SentencesPack } from '../topics/sentences.ts'

export const sentences: SentencesPack = {
  answered: 'Hecho.',
  pending: 'Eso espera aprobación y aún no se ha ejecutado.',
  denied: 'Eso fue rechazado, así que no lo hice.',
  failed: 'Algo falló y no pude terminar.',
  unmatched: 'No tengo forma de atender esa petición.',
  stopped: 'Detenido.',
  refused: 'No puedo aceptar ese mensaje.',
  'off-topic': 'Eso queda fuera de los temas en los que puedo ayudar aquí.',
  declined: 'No puedo ayudar con eso.',
  'out-of-steps': 'Me quedé sin pasos antes de terminar.',
  'false-claim': 'No lo he hecho: no se ejecutó esa acción.',
  'nothing-ran': 'No pude hacerlo: cada herramienta que probé fue rechazada o falló.',
  ran: 'Lo que sí se ejecutó:',
  unusable: 'No pude obtener una respuesta válida.',
}
