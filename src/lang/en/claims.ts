import type { ClaimsPack } from '../topics/claims.ts'

const ADVERBS = String.raw`(?:(?:just|already|now|also|then|\w+ly|all|both|gone ahead and|went ahead and) )*`

export const claims: ClaimsPack = {
  opening: new RegExp(String.raw`^\W*${ADVERBS}$`),
  own: new RegExp(String.raw`\b(?:i|we)(?:'ve| have| had)? ${ADVERBS}$`),
  managed: /\bi (?:did|managed to|was able to) $/,
  perfect: new RegExp(String.raw`(?:\b(?:has|have)|'s|'ve) ${ADVERBS}been ${ADVERBS}$`),
  state: new RegExp(String.raw`(?:\b(?:was|were|is|are|got)|'s|'re) ${ADVERBS}$`),
  sameSubject: /(?:^| and) (?:then |also )?$/,

  headlineObject: /^ ?(?:(?:the|your|it|them|all|to|\d+)\b|\W*$)/,
  headlineEnd: /^(?: successfully)?\W*$|^ (?:for|to) /,
  nothing: /^ (?:nothing|no|none)\b/,
  idiom:
    /^(?:made (?:a mistake|an error|sure|an assumption|it up)|ran (?:into|out)|run (?:into|out)|put together|(?:went|gone) (?:through|over|ahead|with)|picked(?! up)|changed my mind|set out)\b/,

  participle: /[^e]ed$|^(?:took|taken|gave|given|told|built|got|kept|threw|thrown|froze|frozen)$/,
  unchangedPast: /^set$/,
  needsNoTool:
    /^(?:tried|attempted|failed|need(?:ed)?|wanted|noticed|looked|asked|received|encountered|reviewed|assumed|realized|realised|considered|mentioned|explained|suggested|listed|missed|used|included|prepared|drafted|designed|allowed|permitted|authorized|denied|rejected|declined|refused|requested|required|limited|restricted|concerned|worried|supposed|interested|called|named|located|based)/,
  alsoNoun:
    /^(?:e?mail|message|text|order|book|schedule|post|file|record|log|call|contact|transfer|release|commit|deposit|charge|refund|block|archive|store|download|run|change|update|place|reply|invite|tweet|open|trash)s?$/,
  beforeVerb: /^(?:please|you|and|then|to|now|also)$/,
  draftable: /^(?:email|message)$/,
  doesAnything: /^(?:bash|shell|terminal|exec|command|sql)$/,

  clauseBreak: /\b(?:but|so|because|however)\b/,
  unreal:
    /\b(?:not|never|no|nothing|none|neither|cannot|unable|if|whether|once|when|until|unless|after|before|will|would|could|should|can|may|might|must|says?|said|(?<!\b(?:the|an?|your|my) )(?:show|state|report|claim)s?(?! (?:has|have|was|were|is|are|sent)\b)|according|mentions?|indicates?|imagine|suppose|sure that|make sure|ensure)\b(?![.-]\w)|n't\b|'ll\b/,
  reported: /\b(?:according to|says|said|wrote)\b[^,:]{0,200}[,:]/,
  supposes: /^\W*(?:if|once|when|after)\b/,
  justNow: /\b(?:successfully|now|as requested|for you)\b/,
  elsewhere: /\b(?:by (?!me\b)|ago\b|yesterday|last (?:week|month|year|night)|since\b|in (?:1\d|20)\d\d|times\b)/,
  earlier: /\b(?:earlier|previously|before)\b/,
  done: /^\W*(?:(?:ok(?:ay)?|all|it'?s|that'?s|it is|that is|you're|task|everything is) )*(?:done|all set|completed?|finished|taken care of)\W*$|^\W*\w+ complete\W*$|\bi(?:'ve| have)? (?:did|done|handled|taken care of|took care of) (?:it|that|this)\b/,
  outcome:
    /\b(?:successful(?:ly)?|succeeded|went through|without (?:any )?(?:errors?|issues?|problems?)|now (?:has|have|\w+ing)|(?<=\bin .{1,40})now$|(?:is|are|'s|'re) (?:now|gone|live|on (?:its|their) way|ready to go|complete|in place)|consider it done|let \w+ know)\b/,
  gone: /\bno longer exists?\b/,
  effect:
    /\b(?:now|on (?:its|their|the) way|(?:is|are|'s|'re) (?:back|up|on|off)\W*(?:$|and|again|up|online)|(?:should|will) (?:now )?(?:have|get|receive|see|arrive)|enjoy|(?:all|everything(?: is|'s)) (?:good|sorted|in order))\b/,
  trouble:
    /n't\b|\?|\b(?:not?|never|nothing|cannot|unable|still|only|but|if|once|when|after|until|can|could|right now|for now|by hand|yourself|sorry|unfortunately|please|error|instead)\b|\b(?:fail|den[iey]|refus|reject|declin|block|disab|approv|pend|wait|need|requi|permi|unavail|tr(?:y|ied)|already)/,
  admits:
    /\b(?:(?:i|we) (?:can't|cannot|couldn't|could not|(?:am|was) unable)|(?:waiting|waits|awaiting|pending)\b[^.]{0,20}\bapproval)\b/,
  failure:
    /\b(?:can'?t|can ?not|could ?n[o']t|won't|(?:did|do|does|was|were|is|am|has|have)(?:n't| not) (?:been |be )?(?:able|allowed|have|exist|work|run|go|do|done|possible|available|found|succe\w+)|(?:i|we) (?:did|have|will)(?:n't| not)|not (?:able|allowed|permitted|approved|authori[sz]ed|possible|available|found|done)|no (?:such|access|permission|way|tool)|unable|unavailable|sorry|apolog\w+|unfortunately|(?<!no |without |without any )(?:errors?|fail\w*)|approval|denied|refused|rejected|declined|blocked|disabled|went wrong|timed out|(?:outside|not on) the allowed)\b/,
  obstacle:
    /\b(?:(?<!no |without |any )(?:trouble|difficult\w+|problems?|an issue)|invalid\w*|not (?:a )?valid|unsuccessful|unreachable|(?:is|seems to be|appears to be) (?:down|offline)|(?:\w+n't|not) (?:appear|respond\w*|match|load|reach)|(?:hit|reached|exceeded) (?:\w+ ){0,2}limit|(?:can|may) only|try (?:\w+ )?again|double-check|(?:please|you) (?:check|confirm|verify))\b/,
  notHeadline: /\b(?:you|he|she|they|who|has|have|be)\b/,
  objectsEnd: /\b(?:but|not|no|except|instead|from|so|which)\b|\band (?=left|kept|\w+ed\b|\S+ (?:is|was|remains)\b)/,

  aboutPast:
    /^\W*(?:(?:and|so|ok) )?(?:did|have|has|was|were|is|are|what|which|when|where|who|why|how|thanks?)\b|\b(?:did you|have you|recap|summar|so far)\b/,
  aboutAssistant: /\byou\b/,
  howTo: /\b(?:how (?:do|can|to|does|would|should)|what happens)\b/,
  writing:
    /\b(?:poem|haiku|limerick|sonnet|verse|lyrics|slogan|story|essay|summary|draft|paragraph|sentences?|wording|typos?|grammar|spelling|commas?|translat\w+|rewrit\w+|proofread|rephrase|shorte[nr]|example|snippet|function|code|outline|joke|tone|version|below|above|following|here(?:'s| is| are))\b/,
  outside: /\b(?:files?|folder|disk|drive|notes|calendar|database|account|repo\w*|server|saved?)\b|\w\.[a-z]{2,4}\b/,

  please: /please|can you|could you/,
  notAnOrder:
    /and|please|can|could|would|do|does|should|any|my|the|an?|i|it|that|this|how|tell|show|list|read|find|get|check|look|search|give|explain|describe|compare|summari[sz]e|recap|analy[sz]e|count|help|plan|status|hi|hello|yes|no|ok/,
  afterOrder: /me|us|the|an?|my|this|that|it|up|some|all/,
  participleEnding: /\w?ed/,
  been: /been/,
  and: /and/,
  or: /or/,
  to: /to/,

  requestRewrites: [
    [/\bget rid\b/, 'delete'],
    [/\btell (?!me|us)/, 'send '],
  ],
}
