/** Turns a sentence that speaks to the user into one for a third person, such as a manager. Quoted values stay as they are. */
export const aboutTheUser = (sentence: string): string =>
  sentence.replace(/"(?:[^"\\]|\\.)*"|\byour?\b/g, (word) =>
    word === 'you' ? 'the user' : word === 'your' ? "the user's" : word,
  )
