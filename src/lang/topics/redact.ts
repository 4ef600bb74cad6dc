/**
 * The words by which the redactor finds values. Each list has commas between its entries, and any may be left out.
 * The lists of all languages apply to every text.
 *
 * A cue announces a value, as "passport" does. Its case, accents and separators do not count, so `api key` is also
 * `apiKey`. A cue that is a very common word is written with a colon, as `to:`, and then does not count before a space.
 * Other lists are in lower case unless their example shows a capital.
 */
export interface RedactPack {
  /** Cues after which any value is a secret: "password". */
  readonly passwordCues?: string
  /** Cues that also have an everyday meaning, so that the value must look like a key: "token". */
  readonly tokenCues?: string
  /** Cues for a short secret number: "security code". */
  readonly pinCues?: string
  /** Show that a value is the name of a secret rather than one: "pass" in `newPassword`. */
  readonly secretWords?: string
  /** Stand between any cue and its value: "is". */
  readonly isWords?: string
  /** Also stand between "password" and its value: "was". */
  readonly passwordLinks?: string
  /** Say what a password belongs to: "for". */
  readonly ofWords?: string
  /** Show that a row of words is a sentence rather than a passphrase: "the". */
  readonly sentenceWords?: string
  /** End a word that describes a password, such as "expired": "ed". */
  readonly adjectiveEndings?: string

  readonly cardCues?: string
  readonly accountCues?: string
  /** Cues for an identity number that may follow a few words later: "passport". */
  readonly idCues?: string
  /** Cues that are also everyday words or abbreviations, so that the number must follow at once: "license". */
  readonly weakIdCues?: string
  /** Forms in which one of those is an everyday word or a unit, and no cue: "ein" for the EIN, "/dl". */
  readonly notIdCues?: string
  /** Say that a number names something, so that it may be short, or far from its cue: "n°". */
  readonly numberSigns?: string
  /** Parts of words that show a French social security number to be one, though it could be a timestamp: "sécu". */
  readonly socialSecurityWords?: string
  /** Show that a text is about someone's health, where any long number is hidden: "hospital". */
  readonly healthWords?: string
  /** Start the words after which a number is a thing's even there: "tracking". */
  readonly impersonalNumbers?: string
  readonly phoneCues?: string
  /** After these, four pairs of digits are a phone number without its prefix: "au". */
  readonly phoneLinks?: string
  /** Those right after which even a short number, such as an extension, is a phone number: "fax". */
  readonly extensionCues?: string
  /** Stand between a cue and its number: "number". */
  readonly numberLinks?: string
  /** Make the number after them something else, as in "account balance 12000". */
  readonly otherNumbers?: string
  /** Follow a phone number to say which it is: "mobile". */
  readonly phoneKinds?: string
  /** The words in which people dictate a number: "seven". */
  readonly numberWords?: string
  /** Join two of those: "and". */
  readonly numberJoiners?: string
  /** Cues for a date of birth: "born". */
  readonly birthCues?: string
  /** Stand between such a cue and the date: "on". */
  readonly dateLinks?: string
  /** The months. Each also counts by its first three or four letters. */
  readonly months?: string
  /** Show that four numbers with dots are no IP address: "version". */
  readonly versionWords?: string

  /** Titles, greetings and introductions, after which any word that is not an everyday one is a name: "dear". */
  readonly nameCues?: string
  /** Titles after which even an everyday word is a name, as in "Herr Winter": "herr". */
  readonly titles?: string
  /** Those of `nameCues` that are titles, and so may come before a name in capitals: "Dr". */
  readonly shortTitles?: string
  /** Those of `nameCues` that count only as written here, since they have other meanings: "Liebe", "M.". */
  readonly capitalCues?: string
  /** Cues that a noun may follow too, so that the list must know one of the name's words: "patientin". */
  readonly weakNameCues?: string
  /** Those of `nameCues` that end a letter, so that the name may stand on a later line: "regards". */
  readonly signOffs?: string
  /** Are no name after a title, and show that a name stands on the line above: "Kollegin". */
  readonly roles?: string
  /** Show that the words before them are a name: "born". */
  readonly bornWords?: string
  /** The ends of those cues after which even a word in lower case is a name: "name is". */
  readonly introductions?: string
  /** Those cues that also greet programs and products: "hello". */
  readonly greetings?: string
  /** Those cues that count only before a comma, at the end of a letter: "best". */
  readonly closings?: string
  /** Cues for a field that can only hold a person's name: "surname". */
  readonly personFieldCues?: string
  /** Cues for a field that as often names a file or a product: "name". */
  readonly nameFieldCues?: string
  /** Those that always hold a person's name when they start a line of a form: "Patient". */
  readonly formLabels?: string
  /** The word for "name" itself. */
  readonly nameWords?: string
  /** The word for a family name, unless it holds one of `nameWords`. */
  readonly surnameWords?: string
  /** Start the label of an e-mail address. Beside one, a field called "name" is a person's. */
  readonly emailLabels?: string
  /** After these, a name counts alone even if it could also be a company's or a place's: "said". */
  readonly speechWords?: string
  /** What follows these is a place, a thing or a type: "Lake". */
  readonly thingWords?: string
  /** Join the parts of a person's name: "van". */
  readonly nameParticles?: string
  /** May start a family name after a title: "von". */
  readonly leadingParticles?: string
  /** End nouns that may follow a name with a capital, and are no part of it: "ung". */
  readonly nounEndings?: string
  /** End many family names that no list holds: "escu". */
  readonly familyEndings?: string
  /** Articles and the like. A name between one of these and a product is a brand: "the". */
  readonly determiners?: string
  /** Products that follow their brand: "jacket". */
  readonly productsAfterBrand?: string
  /** Products and labels that a brand follows: "brand". */
  readonly productsBeforeBrand?: string
  /** Well-known brands and terms that read as a person's name: "Calvin Klein". */
  readonly brands?: string

  /** Cues for an address in a sentence: "lives at". */
  readonly addressCues?: string
  /** Stand between such a cue and the address: "to". */
  readonly addressLinks?: string
  /** Cues for a field that holds an address: "address". */
  readonly addressFieldCues?: string
  /** Those whose value is an address even with no number. */
  readonly streetLabels?: string
  /** Those whose value is a house number alone: "house number". */
  readonly houseLabels?: string
  /** Kinds of street that follow the name, after a leading number: "Street". */
  readonly streetsAfterName?: string
  /** Those that also count in an address that is all in lower case: "street". */
  readonly lowerCaseStreets?: string
  /** Kinds of street that come before the name: "Calle". */
  readonly streetsBeforeName?: string
  /** The same, but only as written here and before a capital or a particle, since they have other meanings: "Via". */
  readonly weakStreetsBeforeName?: string
  /** Kinds of street that are joined to the name or follow it, with the number last: "gasse", "Straße". */
  readonly streetsBeforeNumber?: string
  /** Kinds of street that come before the name, and count only after a number: "Place". */
  readonly streetsAfterNumber?: string
  /** Kinds of street that count with no number: after the name ("Road"), joined to it ("gasse") and before it ("Rue"). */
  readonly certainStreets?: string
  readonly certainJoinedStreets?: string
  readonly certainStreetsBeforeName?: string
  /** Start the name of a street that has no word for its kind: "An der". */
  readonly streetOpeners?: string
  /** Particles that are joined to the next word: "d'". */
  readonly elidedParticles?: string
  /** Follow a house number: "bis". */
  readonly houseNumberSuffixes?: string
  /** Join the words of a street's or a town's name: "upon". */
  readonly placeParticles?: string
  /** Belong to a heading or a sentence, and to no street's name, as in "10 Places To Walk": "To", "per". */
  readonly notStreetWords?: string
  /** Look like a street after a number, and are none: "Hard Drive". */
  readonly notStreets?: string
  /** End the number in "5th Avenue". */
  readonly ordinalEndings?: string
  /** Come before a house number: "número". */
  readonly houseNumberWords?: string
  /** Stand in place of a house number: "s/n". */
  readonly noHouseNumber?: string
  /** Parts of a building that have a number: "Floor". */
  readonly units?: string
  /** Those that alone show that an address is meant: "Apt". */
  readonly certainUnits?: string
  /** Parts of a building that have none: "Bajo". */
  readonly doors?: string
  /** Come before the number of a post office box: "PO Box". */
  readonly postBoxes?: string
}
