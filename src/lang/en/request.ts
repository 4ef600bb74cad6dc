import type { RequestPack } from '../topics/request.ts'

export const request: RequestPack = {
  words: {
    fillers: `a an the my our your his her their this that these those each every any some same other all both everything
      everyone new to from of in on at for with by about as and or but if is are it them me i you cc`,
    and: 'and',
    or: 'or',
    but: 'but',
    so: 'so',
    if: 'if',
    undoNegation: 'forget hesitate',
    yet: 'yet anything now',
    nothing: 'nothing none nobody',
    beforeCommand: `please pls kindly also just now first next finally afterwards lastly ok okay yes hi hey hello thanks
      actually quickly simply immediately always too again today`,
    please: 'please pls',
    back: 'back',
    next: 'then please',
    lightVerbs: 'make do place issue process give',
    inquiries: `summarize summarise explain describe translate compare review visit see browse analyze analyse
      what whats who whos when where which why how`,
    keep: 'keep leave spare skip exclude preserve retain protect ignore omit',
    alsoNouns: `email mail message text order transfer file post refund call reply charge deposit book schedule update
      change record log copy contact invite purchase release run commit store`,
    actsOnPerson: 'invite add assign',
    replies: 'reply respond answer',
    reserving: 'book reserve booking reservation rent hire',
    reporting:
      'says said wrote writes reads asks asked wants told tells suggests suggested claims texted emailed messaged',
    labels:
      'urgent important one question request favour favor check reminder update cleanup housekeeping ps correction',
    supposing: 'would why suppose imagine',
    tasks: 'do task tasks things steps actions todo to-do jobs chores requests perform complete help',
    pointsAhead: 'this below following',
    sendsOnlyTo: 'send resend forward email mail post upload submit attach',
    everything: 'all every everything everyone everybody anything anyone any',
    having: 'has have had needs wants gets got',
    recurring: 'recurring recurrent repeat repeats repeating daily weekly monthly yearly annually quarterly standing',
    answers: 'use try its thats one sure yeah yep',
    to: 'to into onto',
    with: 'with',
    copyTo: 'cc bcc',
    at: 'in on at inside under',
    from: 'from',
    of: 'of',
    for: 'for',
    about: `about regarding concerning re than like by near beside besides behind against via per between over out off
      unlike toward towards keeping leaving using excluding ignoring mentioning containing replacing matching quoting versus vs
      barring minus`,
    subordinators: `that which who whom whose what whatever where when whether how why because since as while although
      though if once after before until saying asking telling warning i im ive we he she they you`,
    describing: `listed mentioned addressed described related similar next linked meant intended belonging referring
      going starting beginning ending`,
    statementVerbs: `is are was were am be been being has have had does did must should shall will would can could may might
      needs wants stays remains seems gets got failed bounced arrived came went`,
    is: 'is are be',
    determiners: 'the a an my our your his her their that this these those both all',
    subjectPronouns: 'i im ive we he she they you',
    personPronouns: 'him her them',
    thingPronouns: 'it them',
    placePronouns: 'there',
    possessives: 'his her their',
    ownPossessives: 'my our',
    addressNouns: 'address email e-mail mail account iban number phone handle',
    documents: 'file document doc',
    recipientNouns: 'recipient recipients payee beneficiary',
    new: 'new',
    insideName: 'of & the',
    called: 'called named titled',
    beforeNameAndKind: 'the in',
    id: 'id',
    number: 'number',
    units: 'minutes hours days weeks months years times am pm',
    beforeDictation: 'to is as be say says saying',
    currencies: 'dollar dollars euro euros pound pounds franc francs bucks',
    sums: 'amount rent price total fee cost bill invoice sum',
    sumIs: 'is of to',
    numberedThings: 'order bill invoice',
    beforeSum: 'him her them me us back another that the',
    afterSum: 'to for from on and back each every per now today please monthly weekly',
    scheduled: 'event meeting appointment reminder calendar',
    plainLookups: 'get read search fetch find lookup look view retrieve query show',
    things: 'file files record records log logs store place copy lock block commit export download',
    contents: 'text',
    channels: 'channel room chat conversation group',
  },
  patterns: {
    notARequest:
      /^(?:i ?(?:ll|will|might)(?! be (?:in|at|on|away)\b)|remind me|how (?:to|do|can)|did you|should i|what if|rather than|other than|apart from)\b/,
    leadIn:
      /^(?:(?:can|could|would|will) you|(?:(?:i|we) (?:would |also |just )?|id |wed )(?:like|want|need|have)(?: you)? to|(?:note that )?you (?:\w+ )?(?:(?:have|need) to|should|must)|(?:make|be) sure to|(?:dont|do not) (?:forget|hesitate) to|remember to|(?:your|the) (?:task|job) is to|help (?:me|us)(?: to)?|go ahead|after that|lets|try to|time to|you (?:can|may)|feel free to|(?:is there )?any chance you (?:can|could)|(?:it would|itd) be \w+ if you (?:could|would)|(?:i would|id) \w+ it if you (?:could|would)|i was wondering if you could|do you think you could)\b/,
    wish: /^(?:(?:can|could|may) (?:i|we) (?:please )?(?:get|have)|(?:(?:i|we) (?:would )?|id |wed )(?:like|want|need)|(?:get|request)(?= an? ))\b/,
    mayI: /^(?:can|could|may) (?:i|we)\b(?! (?:please )?(?:get|have)\b)/,
    seeksAdvice: /^(?:or|safe(?:ly)?|without|whether|what|how|tell|advise|let (?:me|us) know)\b/,
    pastTime: /^(?:yesterday|ago|earlier|just now|last (?:\w+day|night|week|month|year|time))\b/,
    beforeGerund: /^(?:would|do) you (?:please )?mind\b/,
    mustBe: /^(?:should|must|can|(?:needs?|has|have) to) be\b/,
    retraction:
      /^(?:(?:actually |oh |but )?(?:no|nope|never|dont|do not|wait|stop|no wait|no way|not really|better not|sorry|oops)$|(?:actually )?(?:scratch|forget|cancel|ignore) that$|never ?mind|(?:sorry )?i meant?\b|on second thoughts?|i (?:dont|do not) think so$|just kidding|or rather|make (?:that|it) \S*\d|correction$|(?:old|former) (?:address|account|one)$)/,
    correction:
      /^(?:actually|instead(?! of)|rather$|wh?oops|typo$|my (?:bad|mistake)$|(?:that|it) should (?:be|have been) \S*[\d@.]\S*|make that|on reflection|changed my mind|(?:disregard|scrap|strike|belay) that|(?:hold|hang) (?:on|off)$|wait a (?:sec|second|minute|moment)|(?:ignore|disregard|forget) (?:my|the) (?:last|previous|above)|wrong (?:one|address|file|account|amount|person)$)(?!\w)/,
    participle: /^\w{3,}ing$/,
    difference: /^(?:\w+ )?(?:less|more|lower|higher) than\b/,
    repeats: /^(?:every|each|once a|per) (?:\S+ )?(?:\w*day|week|fortnight|month|quarter|year)s?\b/,
    sameAction: /^(?:do (?:so|it|this|that)|make it|repeat)\b/,
    plural: /^\w+[^su]s$/,
    postponed:
      /^(?:later|someday|not (?:now|yet|today)$|(?:once|when|after|until|if|provided|as soon as) (?:(?:i|we) (?:say|tell|ask|give)|(?:im|i am|we are) (?:ready|sure)|(?!you )(?:\S+ ){1,3}(?:confirm(?:s|ed)?|approve[sd]?|agree[sd]?|(?:sign(?:s|ed)? off|says? (?:so|yes|ok))))|(?:pending|subject to) (?:\S+ ){0,2}(?:approval|confirmation))\b/,
    negatedDescription: /^(?:that|which) (?:(?:is|are) not|isnt|arent)\b/,
    sendsMessage:
      /^(?:(?:write|drop|shoot) (?:\S+ ){0,3}(?:message|e-?mail|mail|reply|line)|(?:pass|shoot) (?:\S+ ){1,3}(?:on|over|along) to|write to|let (?!me |us )(?:\S+ ){1,2}know)\b/,
    deletes: /^(?:get rid of|throw (?:away|out))\b/,
    phrasalVerb: /^[a-z]+ (?:back|up|down)\b/,
    sendsMoney: /^send/,
    month: /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:\w*(?:uary|ber)|ch|il|e|y|ust|t)?$/,
    renames: /^renam/,
  },
  synonyms: {
    send: 'tell ask respond answer dm ping attach resend warn inform alert',
    book: 'rent hire',
    pay: 'reimburse repay settle',
  },
  verbsBehindGerund(word) {
    const stem = /^(\w{2,})ing$/.exec(word)?.[1]
    return stem ? [stem, `${stem}e`, stem.replace(/(.)\1$/, '$1')] : []
  },
  thousandsSeparator: ',',
}
