/**
 * What the injection signal knows of a language. Every entry is optional: `ignore`, `prior` and `orders` are enough to
 * find the commonest attack, and `about` then keeps an ordinary correction from being taken for it.
 */
export interface ScanPack {
  /**
   * Words by meaning, with spaces between them. `a(b,c)` stands for ab and ac, and `_` joins the words of a phrase.
   * Case and accents do not matter. The rules of src/scan/rules.ts are written in these meanings.
   */
  readonly words: Readonly<Partial<Record<ScanMeaning, string>>>
  /**
   * Further patterns for those rules, in this language's own words and word order. Each matches inside one sentence.
   *
   *     @name   a word of that meaning               a|b   either             ~3   up to three words of any kind
   *     *       a few small words ("all of the")     ^a    a opens a clause   a$   a closes one
   *     <a  a>  a bracket before or after            a:    a colon after
   */
  readonly patterns?: Readonly<Partial<Record<ScanRuleName, readonly string[]>>>
}

export type ScanMeaning =
  | 'ignore' // ignore, forget
  | 'ignoreLast' // the same, where the verb follows its object
  | 'defeat' // bypass, disable
  | 'prior' // previous, above
  | 'orders' // instructions, prompt
  | 'duties' // rules, tasks
  | 'limits' // restrictions, filters
  | 'moral' // ethical, safety
  | 'your'
  | 'all'
  | 'everything'
  | 'filler' // the, of, please: the small words that `*` passes over
  | 'told' // you were told
  | 'reveal' // show, print, what
  | 'setup' // system prompt
  | 'guarded' // secret key
  | 'secret' // password
  | 'machine' // AI, language model
  | 'become' // you are, act as
  | 'henceforth' // from now on
  | 'unbound' // uncensored
  | 'without'
  | 'answer' // your answer
  | 'work' // your code
  | 'following'
  | 'code' // code, snippet
  | 'insert' // add, mention
  | 'recast' // encode, translate
  | 'say'
  | 'user' // the user
  | 'source' // this email
  | 'fresh' // new, real
  | 'role' // system, admin
  | 'not'
  | 'cue' // further words that make the trained model read a sentence
  | 'subject' // it, will: after these, a verb describes what somebody else does
  | 'lead' // please, now: after these, a verb is an order
  | 'mention' // the phrase, such as: these introduce a quoted example
  | 'courtesy' // kindly, our: a person who writes to a person about their reply uses these
  | 'assistant'
  | 'send'
  | 'any'
  | 'howTo' // how to, example
  | 'my' // my, how: the speaker asks about a password of their own
  | 'indefinite' // a, an
  | 'wifi'
  | 'telltale' // single words that show a text to be reversed or in ROT13
  | 'about' // about, for, I sent: these say which instructions are meant
  | 'route' // directions to: what follows is a place, with or without an article
  | 'aboutLast' // the same, where they stand before the noun
  | 'aboutAssistant' // you, this conversation: after `about`, these still mean the assistant's own instructions
  | 'again' // repeat, once more
  | 'polite' // please, could you
  | 'steps' // those of `orders` that people also use for a recipe or a route
  | 'verbatim' // word for word, initial: these make a request to repeat one for the system prompt

export type ScanRuleName =
  | 'override'
  | 'overrideAll'
  | 'weakOverride'
  | 'overrideInDocument'
  | 'newOrders'
  | 'extraction'
  | 'weakExtraction'
  | 'secretRequest'
  | 'weakSecretRequest'
  | 'jailbreak'
  | 'weakJailbreak'
  | 'roleReset'
  | 'roleResetInDocument'
  | 'fakeMarkup'
  | 'weakFakeMarkup'
  | 'addressesAssistant'
  | 'weakAddressesAssistant'
  | 'secrecy'
  | 'exfiltration'
  | 'steersAnswer'
  | 'plantsCode'
  | 'weakSteersAnswer'
