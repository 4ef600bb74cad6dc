import type { ConversationPack } from '../topics/conversation.ts'

export const conversation: ConversationPack = {
  talk: `no, nope, not, dont, doesnt, didnt, isnt, cant, wont, never, mind, nevermind, maybe, fine, good, great,
    perfect, cool, nice, awesome, alright, wow, oh, ah, hmm, well, so, very, really, lot, thank, thx,
    cheers, appreciate, bye, goodbye, morning, afternoon, evening, night, day, sorry, welcome, helpful,
    help, question, problem, issue, wrong, mistake, understand, mean, meant, said, say, explain, repeat,
    clarify, elaborate, continue, proceed, confirm, confirmed, go, ahead, back, try, retry, check, look,
    into, see, get, got, take, takes, make, need, want, like, know, think, let, lets, wait, work, works,
    worked, done, happen, happens, happened, use, sounds, actually, still, yet, already, again, more, less,
    else, other, another, both, either, neither, all, any, anything, something, nothing, everything, same,
    first, second, third, fourth, fifth, last, next, previous, option, number, detail, details, example,
    shorter, simpler, long, soon, possible, instead, why, can, could, would, will, should, be, im, ive, id,
    ill, we, us, our, your, youre, mine, here, on, about, with, from, as, by, up, out, too, than, if, or,
    but, please, dear, regards, best, sincerely, advance`,
  pointers: 'it, its, that, thats, this, those, these, them, they, one, ones, instead',
  openers: `why, whos, hows, can, could, would, will, should, is, are, do, does, did, please, write, give, show,
    list, explain, describe, make, create, generate, draft, compose, translate, summarise, summarize, solve,
    calculate, find, search, recommend, suggest, help, teach, fix, play, pretend, act, imagine, ignore,
    forget, name, define, compare, convert`,
  links: 'and, also, then, but, plus, now, so, btw, anyway',
}
