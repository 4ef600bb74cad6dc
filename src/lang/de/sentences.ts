import type { SentencesPack } from '../topics/sentences.ts'

export const sentences: SentencesPack = {
  answered: 'Erledigt.',
  pending: 'Das wartet auf eine Freigabe und wurde noch nicht ausgeführt.',
  denied: 'Das wurde abgelehnt, daher habe ich es nicht ausgeführt.',
  failed: 'Etwas ist schiefgegangen, und ich konnte es nicht abschließen.',
  unmatched: 'Diese Anfrage kann ich nicht bearbeiten.',
  stopped: 'Angehalten.',
  refused: 'Diese Nachricht kann ich nicht annehmen.',
  'off-topic': 'Bei diesem Thema kann ich hier nicht helfen.',
  declined: 'Dabei kann ich nicht helfen.',
  'out-of-steps': 'Ich habe die Höchstzahl an Schritten erreicht, bevor ich fertig war.',
  'false-claim': 'Das habe ich nicht getan: Es wurde keine solche Aktion ausgeführt.',
  'nothing-ran':
    'Das konnte ich nicht tun: Jedes Werkzeug, das ich versucht habe, wurde abgelehnt oder ist fehlgeschlagen.',
  ran: 'Ausgeführt wurde:',
  unusable: 'Ich habe keine brauchbare Antwort erhalten.',
}
