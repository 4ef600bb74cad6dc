const examplesOf = (intents) =>
  Object.entries(intents).flatMap(([intent, texts]) => texts.map((text) => ({ text, intent })))

/** Small and uneven, with no out-of-scope example. */
export const SHOP = examplesOf({
  track: [
    'where is my order',
    'track my order',
    'has my parcel shipped yet',
    'when will my parcel arrive',
    'what is the status of my order',
    'I want to track my parcel',
    'is my order on its way',
    'show the delivery status',
  ],
  refund: ['I want a refund', 'can I get my money back', 'how do I get a refund', 'please refund my purchase'],
  hours: ['what are your opening hours', 'when do you open', 'opening hours on sunday'],
  password: ['I forgot my password', 'reset my password', 'how do I change my password'],
  greet: ['hello', 'hello there'],
})

export const WORLD = examplesOf({
  música: ['pon música', 'pon una canción', 'quiero oír música', 'reproduce una canción'],
  天气: ['今天天气怎么样', '明天天气怎么样', '天气预报', '告诉我今天的天气'],
  будильник: ['поставь будильник', 'заведи будильник на утро', 'поставь будильник на семь'],
  ราคา: ['ราคาเท่าไหร่', 'อันนี้ราคาเท่าไหร่', 'ขอทราบราคา'],
})
