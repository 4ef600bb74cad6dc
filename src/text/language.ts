const SPANISH =
  /[¿¡ñáéíóú]|\b(?:el|la|los|las|un|una|de|del|al|en|es|esta|que|cual|como|cuanto|cuanta|por|para|con|mis?|tu|lo|y|ya|hay|hola|gracias|dime|alto|basta|detente|cancela|si|vale)\b/gi
const ENGLISH = /\b(?:the|an|of|to|in|on|is|are|it|what|which|how|for|with|my|you|i|and|please|this|that|do)\b/gi

/** Picks between the two languages that Doorward's own sentences come in. */
export function languageOf(text: string): 'en' | 'es' {
  const count = (words: RegExp): number => text.slice(0, 1000).match(words)?.length ?? 0
  return count(SPANISH) > count(ENGLISH) ? 'es' : 'en'
}
