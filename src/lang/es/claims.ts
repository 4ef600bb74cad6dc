import type { ClaimsPack } from '../topics/claims.ts'

const ADVERBS = '(?:(?:ya|tambien) )*'

export const claims: ClaimsPack = {
  opening: new RegExp(String.raw`^\W*${ADVERBS}$`),
  ownPerfect: /\b(?:he|hemos) $/,
  managed: /\b(?:acabo de|he podido|logre|pude|procedi a|he procedido a) $/,
  perfect: /\b(?:han? sido|se (?:\w{2,3} )?han?) $/,
  state: new RegExp(String.raw`\b(?:fue|fueron|estan?|quedo|quedaron|queda) ${ADVERBS}$`),
  sameSubject: / y $/,
  beforeFirstPast: /\b(?:ya|l[oae]s?|te) $/,
  notFirstPerson: /\bque (?:se (?=l[oa]s? $))?(?:\w{2,3} )?$|\bse (?!l[oa]s? $)(?:\w{2,3} )?$/,
  beforeThirdPast: /\bse (?:\w{2,3} )?$/,
  impersonal: /\bse $/,

  headlineEnd: /^(?: correctamente| con exito)?\W*$|^ (?:para|al?) /,

  participle: /[ai]d[oa]s?$|^hecho$/,
  firstPast: /^[a-zñü]+[éí]$|^(?:hice|puse|detuve)$/,
  notFirstPast: /(?:re|aqui|ahi|alli|cafe|este|porque)$/,
  thirdPast: /(?:ie|a)ron$|^[a-zñü]+ó$/,
  needsNoTool: /^(?:intent|encontr|entend|necesit|pregunt|recib|not[ea]|prepar|solicit|pedid|rechaz|deneg|vi|pod|pens)/,

  clauseBreak: /\b(?:pero|aunque|porque|asi que)\b/,
  unreal:
    /\b(?:no|nunca|nada|ningun[oa]?|ni|si|cuando|una vez|hasta que|seran?|seria|dice|dijo|segun|indica|muestra)\b(?![.-]\w)/,
  reported: /\b(?:segun|dice|dijo)\b[^,:]{0,200}[,:]/,
  supposes: /^\W*(?:si|cuando|una vez)\b/,
  justNow: /\b(?:correctamente|con exito|exitosamente|ya)\b/,
  elsewhere: /\b(?:por (?!mi\b|favor|completo)|en (?:1\d|20)\d\d|ayer|hace (?!un momento)\w+ \w+|veces\b)/,
  earlier: /\b(?:antes|anteriormente)\b/,
  done: /^\W*(?:(?:ok(?:ay)?|ya|esta|todo) )*(?:hecho|listo)\W*$|\blo (?:hice|he hecho)\b/,
  outcome: /\b(?:sin (?:errores|problemas)|con exito|exitosamente|correctamente|ya (?:estan?|tienen?s?|quedo))\b/,
  gone: /\bya no (?:existen?|estan?)\b/,
  effect: /\b(?:ahora|ya|(?:de|en) camino|recibiras?|llegara|disfruta|todo (?:en orden|bien|listo))\b/,
  trouble:
    /\b(?:no|error|nunca|nada|aun|todavia|sigue|solo|pero|si|cuando|una vez|puedes?|por ahora|ahora mismo|siento)\b|\b(?:fall|den[iey]|rechaz|bloque|aprob|pend|esper|necesit|requi|permi|intent)/,
  admits: /\b(?:no (?:puedo|pude|he podido)|(?:pendiente|esperando)\b[^.]{0,20}\baprobacion)\b/,
  failure:
    /\b(?:aprobacion|no (?:\w{2,3} )?(?:pued|pud|podid|ha podido|he|tengo|existe|fue|es posible|esta (?:permitid|disponibl)|encontr|funcion)\w*|lo siento|lament\w+|fallo|fallado|denegad\w+|rechaz\w+|bloquead\w+|desactivad\w+)\b/,
  obstacle:
    /\b(?:(?<!no |sin |ningun |no hay )problema|invalid\w*|no es valid\w|solo puedo|no (?:responde|aparece|encuentro)|intenta(?:rlo|lo| de nuevo)|verifica|comprueba)\b/,
  notHeadline: /\b(?:he|has|han?)\b/,
  objectsEnd: /\b(?:no|pero|salvo|desde|que)\b|\by (?=deje|mantuve|\S+ sigue\b)/,

  aboutPast: /^\W*(?:(?:ok|y) )?(?:que|cual|cuando|donde|quien|ya|gracias|se|has)\b|\b(?:resum|\w+[ai]ste)\b/,
  aboutAssistant: /\b\w+[ai]ste\b/,
  howTo: /\b(?:como (?:se|puedo)|que pasa)\b|^\W*como\b/,
  writing:
    /\b(?:corrige|poema|cuento|resumen|borrador|parrafo|frases?|ortografia|tradu\w+|reescrib\w+|ejemplo|funcion|codigo|chiste|tono|version|aqui (?:tienes|esta)|a continuacion)\b/,
  outside: /\b(?:archivos?|carpeta|disco|notas|calendario|cuenta|servidor|guard\w+)\b/,

  please: /por favor|puedes/,
  notAnOrder:
    /y|no|el|la|los|las|mis?|hay|tengo|como|cuant\w+|dime|lee|busca|muestra\w*|explica\w*|resume\w*|lista|hola|por|puedes/,
  afterOrder: /el|la|los|las|una?|mis?|est[aeo]|de/,
  participleEnding: /[ai]d[oa]s?/,
  been: /sido/,
  and: /y/,
  or: /o/,
  to: /a/,

  // "Sí" is yes, and "si" is if.
  answerRewrites: [[/(?<!\p{L})sí(?!\p{L})/gu, 'yes']],
  requestRewrites: [[/\bhaz(?:me)?\b/, 'crear']],
}
