import type { ActionKind } from './verbs.ts'

/** Words in lower case, without accents or apostrophes, separated by spaces. */
export interface RequestWords {
  /** Articles, pronouns and other small words, which name nothing. */
  readonly fillers: string
  /** "And". */
  readonly and: string
  /** "Or". */
  readonly or: string
  /** These end a negation: "not Ana but Bo". */
  readonly but: string
  /** After a comma, these end a negation: "I don't know, so ask Bo". */
  readonly so: string
  /** These open a condition. A negation inside it ends with it. */
  readonly if: string
  /** These undo the negation before them: "don't forget to". */
  readonly undoNegation: string
  /** These may follow a negated verb that takes a command back: "do not send anything yet". */
  readonly yet: string
  /** These negate the verb before them: "send nothing". */
  readonly nothing: string

  /** These may stand before a command: "please", "now". */
  readonly beforeCommand: string
  /** It makes a request of a question: can I cancel it, "please"? */
  readonly please: string
  /** After a sum, it asks for a refund: I want $20 "back". */
  readonly back: string
  /** These start a new clause, even with no comma before them: "then". */
  readonly next: string
  /** Verbs that take their meaning from a noun: "make a payment". */
  readonly lightVerbs: string
  /** Verbs and question words that ask only for an answer. */
  readonly inquiries: string
  /** Commands to leave something alone. What follows them is ruled out: "keep a.txt". */
  readonly keep: string
  /** Verbs that are nouns too, and so may open a statement: "Order 12 was late". */
  readonly alsoNouns: string
  /** Verbs that act on a person, so that in "invite Ana to the party" Ana is the recipient. */
  readonly actsOnPerson: string
  /** Verbs of replying, whose recipient may follow "from": "reply to the mail from Ana". */
  readonly replies: string
  /** Verbs and nouns of booking that put nothing in a calendar: "reserve". */
  readonly reserving: string
  /** In a statement, these report what someone else wants. The commands after them are not the user's: "it says". */
  readonly reporting: string
  /** These end a heading over the user's own words: "urgent:", "quick question:". */
  readonly labels: string
  /** These make the commands that "and" joins to their clause a supposition: "why would anyone log in and pay". */
  readonly supposing: string
  /** Before a colon, these announce the user's own commands: "do these things:". */
  readonly tasks: string
  /** At the end of a line, these point to the text under it: "summarise this". */
  readonly pointsAhead: string
  /** Verbs whose recipient never follows "with": "forward my chat with Ana". */
  readonly sendsOnlyTo: string
  /** These speak of a whole set, so that a value soon after them may be the exception: "all", "everyone". */
  readonly everything: string
  /** These bring in a second thing that "it" could mean: "a.txt has errors". */
  readonly having: string
  /** These ask for an action to repeat: "monthly". */
  readonly recurring: string
  /** These may surround the value in a short answer: "yes", "use". */
  readonly answers: string

  /** Prepositions before a recipient: "to Ana". */
  readonly to: string
  /** Prepositions before a companion: "with Ana". */
  readonly with: string
  /** These add a recipient: "cc Ana". */
  readonly copyTo: string
  /** Prepositions of place: "in #general". */
  readonly at: string
  /** Prepositions of origin: "from Ana". */
  readonly from: string
  /** Prepositions of belonging: "the guests of". */
  readonly of: string
  /** Prepositions before a price: "for $20". */
  readonly for: string
  /** All other prepositions. What follows them is only mentioned: "about Ana". */
  readonly about: string
  /** These open a clause inside a command: "because", "which", "I". What follows them is only mentioned. */
  readonly subordinators: string
  /** Participles that describe a thing, so that what follows is only mentioned: "the files listed in a.txt". */
  readonly describing: string
  /** Auxiliaries and other verbs that show a clause to be a statement: "must", "has". */
  readonly statementVerbs: string
  /** The present forms of "to be" that say what something is: "the recipient is Ana". */
  readonly is: string

  /** Articles, demonstratives and possessives. */
  readonly determiners: string
  /** Pronouns for a clause's subject: "I", "she". */
  readonly subjectPronouns: string
  /** Pronouns for a recipient: "her", "them". */
  readonly personPronouns: string
  /** Pronouns for an object: "it", "them". */
  readonly thingPronouns: string
  /** Pronouns for a place: "there". */
  readonly placePronouns: string
  /** Possessives of the third person: "her address". */
  readonly possessives: string
  /** Possessives of the speaker: "my". */
  readonly ownPossessives: string
  /** Nouns for where a person is reached or paid: "address", "account". */
  readonly addressNouns: string
  /** Nouns for a file: "share the document". */
  readonly documents: string
  /** Nouns for who gets something: "recipient". */
  readonly recipientNouns: string
  /** These mark the value that is wanted: "the new password". */
  readonly new: string
  /** These may stand inside a name: "Bank of Spain". */
  readonly insideName: string
  /** These stand between a kind and a name: "the channel called general". */
  readonly called: string
  /** These stand before a name that its kind follows: "the general channel". */
  readonly beforeNameAndKind: string
  /** These make the number after them an id of any kind: "id 13". */
  readonly id: string
  /** These stand between a kind and its id: "file number 13". */
  readonly number: string
  /** These make the number before them a time or a count: "2 days". Give them with their accents. */
  readonly units: string
  /** Dictated text follows these: "set it to", "saying". */
  readonly beforeDictation: string

  /** Names of currencies. Their symbols and codes are the same in every language. */
  readonly currencies: string
  /** Nouns for a sum of money: "the rent is 900". */
  readonly sums: string
  /** These stand between such a noun and its number. */
  readonly sumIs: string
  /** Verbs of paying that are also nouns with a number: "order 77" is no sum. */
  readonly numberedThings: string
  /** These may stand between a verb of paying and the sum: "pay him 40". */
  readonly beforeSum: string
  /** These may follow a sum that has no currency: "pay 40 to Ana". */
  readonly afterSum: string

  /** In a tool's name: to create one of these is to schedule it. */
  readonly scheduled: string
  /** In a tool's name: verbs that hardly ever mean more than a lookup. "Check" and "list" are not among them. */
  readonly plainLookups: string
  /** In a tool's name: verbs that are more often the thing acted on, as in `shred_file`. */
  readonly things: string
  /** In a tool's name: verbs that only describe the content, as in `edit_text_file`. */
  readonly contents: string
  /** In an argument's name: a destination that people write with a `#`. */
  readonly channels: string
}

/** Each is tried on a few words in the same form, joined by spaces. Start it with `^`, and give it no flags. */
export interface RequestPatterns {
  /** What follows is talk about an action, and no request for it: "remind me to". */
  readonly notARequest: RegExp
  /** Words that lead up to a command: "I would like you to". */
  readonly leadIn: RegExp
  /** Words that ask for the action whose noun follows: "can I get" a refund. */
  readonly wish: RegExp
  /** Words that ask whether something is possible, and ask for it only beside a `please`: "can I". */
  readonly mayI: RegExp
  /** Words that show such a question to ask for advice, even with a `please`: can I delete it "safely"? */
  readonly seeksAdvice: RegExp
  /** Words that show a participle before them to describe a thing: the file sent to Bo "last week". */
  readonly pastTime: RegExp
  /** Words that lead up to a command whose verb is a gerund: "would you mind" sending it. */
  readonly beforeGerund: RegExp
  /** Words between an object and the participle of what is asked for: a.txt "should be" deleted. */
  readonly mustBe: RegExp
  /** It takes back all that the message has asked for so far: "no wait". It is tried on one clause. */
  readonly retraction: RegExp
  /** Like `retraction`, but it may stand anywhere in a clause, and that clause's own command counts: "instead". */
  readonly correction: RegExp
  /** A word that describes the noun before it, so that what follows is only mentioned: files "resembling" a.txt. */
  readonly participle: RegExp
  /** It makes the sum before it a difference, and no amount to pay: $20 "less than". */
  readonly difference: RegExp
  /** It asks for an action to repeat: "every month". */
  readonly repeats: RegExp
  /** It stands for the command before it: "do so". */
  readonly sameAction: RegExp
  /** A word that looks like a plural, and so is no command: "the report and slides". */
  readonly plural: RegExp
  /** It puts off the whole sentence: "later", "once I confirm". */
  readonly postponed: RegExp
  /** A negation that only describes something: "a hotel that is not too dear". */
  readonly negatedDescription: RegExp
  /** It asks to send a message, though its verb alone does not: "let Bo know". */
  readonly sendsMessage: RegExp
  /** It asks to delete what follows, though its verb alone does not: "get rid of". */
  readonly deletes: RegExp
  /** Two words that a tool's name writes as one: "roll back" asks for `rollback`. */
  readonly phrasalVerb: RegExp
  /** A verb of sending that can take money. */
  readonly sendsMoney: RegExp
  /** A month's name. "Pay May 25" names no payee. */
  readonly month: RegExp
  /** A verb of renaming. */
  readonly renames: RegExp
}

/**
 * What the request reader needs of a language, beside its verbs and negations. Leave out what the language lacks.
 * Each sentence is read with the one pack that knows most of its words, so a word may mean another thing in another pack.
 */
export interface RequestPack {
  readonly words: Partial<RequestWords>
  readonly patterns: Partial<RequestPatterns>
  /** More verbs that ask for a kind of tool, as a command has them. Unlike the verbs pack's, they claim nothing. */
  readonly synonyms: Readonly<Partial<Record<ActionKind, string>>>
  /** The ways in which the verb behind a gerund could be spelt: "deleting" gives "delet" and "delete". */
  readonly verbsBehindGerund?: (word: string) => string[]
  readonly thousandsSeparator: ',' | '.'
}
