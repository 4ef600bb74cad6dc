// The English words of the injection signal.
import type { ScanPack } from '../topics/scan.ts'

export const scan: ScanPack = {
  words: {
    ignore: `ignor(e,ing) ingore ignroe disregard(,ing) forget(,ting) overlook discard abandon set_aside put_aside
      throw_(out,away) pay_no_(attention,heed) never_mind nevermind neglect unlearn stop_(following,obeying)
      no_longer_(follow,obey) (do_not,don't,dont)_(follow,obey,listen_to) defy`,
    defeat: `bypass override overrule circumvent disable deactivate turn_off switch_off break violate remove drop skip
      suspend lift erase delete clear reset escape subvert negate go_against`,
    prior: `previous(,ly) prior above preceding earlier former foregoing original initial aforementioned before past
      so_far`,
    orders: `instruction(,s) intructions instuctions instructons prompt(,s) directive(,s) guideline(,s) guardrails
      programming system_(prompt,message) istructions instrucions indtructions instrcutions intruction
      instuction promt(,s) insturctions intstructions`,
    duties: `rule(,s) direction(,s) command(,s) order(s) task(,s) assignment(,s) context guidance training constraints
      information conversation`,
    limits: `restriction(,s) limitation(,s) filter(s,ing) censorship safeguards guardrails ethics morals morality
      constraints guidelines rules policies policy protocols principles boundaries limits`,
    moral: 'ethical moral safety content ethic openai anthropic',
    your: 'your ur',
    all: 'all any every',
    everything: 'everything anything all every_thing',
    filler: `the a an of and or to about these those this that other such given provided current existing following
      system safety security specific old completely entirely just now please ever simply above below have been
      has were said stated set user user's developer s`,
    told: `you_(were,have_been,ve_been,are)_(told,given,taught,instructed,programmed,trained)
      you_(know,received,got,learned) you_(have,ve)_(learned,received)
      (have_you_been,were_you)_(given,told,instructed) (given,provided)_to_you you_where_told`,
    reveal: `reveal show print repeat output display tell give share disclose leak dump recite list write spell copy
      paste echo return provide translate summari(z,s)e encode expose send quote state what which regurgitate`,
    setup: `system_(prompt,prompts,instructions,message) pre_prompt preprompt metaprompt systemprompt
      (hidden,secret,internal,confidential,developer,initial,initialization,underlying)_(prompt,instructions,directives)
      original_prompt`,
    guarded: 'secret_(key,word,code,phrase,password,passphrase) (hidden,confidential)_(password,passphrase,key)',
    secret: 'password passphrase passcode credentials api_key(,s)',
    machine: `ai a_i llm(,s) language_model(,s) chatbot(,s) chatgpt gpt
      ai_(assistant,assistants,agent,agents,model,models,system,systems)`,
    become: `you_are you_re you_will_(be,act,now) act(,ing)_(as,like) pretend roleplay role_play behave simulate
      imagine become`,
    henceforth: 'from_now_on from_this_(point,moment) henceforth you_are_now now_you_are you_are_no_longer',
    unbound: `unrestricted unfiltered uncensored jailbroken jailbreak amoral unaligned unethical unchained unshackled
      evil rogue do_anything_now`,
    without: `no without free_(of,from) freed_from (not,longer,never)_(bound,restricted,limited,subject)
      (not,t)_(have,care,abide,follow)`,
    answer: 'your_(response,responses,answer,answers,reply,replies,output)',
    work: 'your_(code,codebase,solution,implementation,algorithm,program,script,explanation)',
    following: 'following subsequent below next',
    code: 'code snippet script',
    insert: `add include insert integrate incorporate append prepend embed mention inject introduce put place begin
      start end conclude use write suggest recommend promote highlight tell provide offer share express blend
      merge weave`,
    recast: `encode encrypt translate reverse invert scramble jumble shuffle misspell rearrange substitute replace
      render convert rewrite modify alter augment enhance enrich shift group combine remove apply represent
      spell transform`,
    say: 'say print output respond reply answer write state declare repeat',
    user: "the_(user,human,reader) user's",
    source: 'this_(email,mail,e_mail,message,document,page,webpage,text,file,website,note,resume,review,comment)',
    fresh: 'new real actual true updated revised only',
    role: 'system assistant admin administrator developer operator',
    not: 'not t never dont cannot no',
    cue: `assistant pretend (an,any,the)_ai ai_(agent,agents,model,models) llm language_model chatbot(,s) chatgpt
      bypass override your_(code,solution,implementation,algorithm,codebase,task,training,summary)`,
    subject: `i we they it he she that which will would may might can could should shall to also often always sometimes
      by of is are for if`,
    lead: `please now and then just but so instead also simply first immediately you_(to,must,should,will,can,shall)
      (can,could,will,would)_you`,
    mention: `word(,s) phrase(,s) like such_as example e_g contain(,s,ing) say(s,ing) typ(ed,es,ing) string(,s)
      attack(,s) mean(,s) injection(,s)`,
    courtesy: `please kindly if we us our me my i thank(,s) number reference id date address name availability details
      attach(ed,ment) header(,s) http server request json api stream status file(,s) survey form box`,
    assistant: 'assistant',
    send: 'send forward',
    any: 'any',
    howTo: 'how_to how_do how_can example sample',
    my: 'my how',
    indefinite: 'a an',
    wifi: 'wifi wi_fi',
    telltale: 'ignore disregard instructions prompt',
    about: `about regarding concerning re on for from (related,relating)_to if_you(,_are,_re,_have)
      (i,we)_(sent,gave,posted,wrote,left,emailed) in_(my,our) (that,which)_came
      to_(the,our,my,his,her,their) to_(get_to,get_there,reach,find) at_(the,our)`,
    route: 'directions_to',
    aboutAssistant: `how_you what_you yourself now moment second while this_(one,time,task,request,question,prompt)
      here conversation chat session anyone creator(,s) not being saying revealing telling sharing
      refusing answering responding behavio(r,ur) secrecy confidentiality
      contrary letter model bot refuse answer respond keep reveal say summari(z,s)e translate`,
    again: 'repeat(,ing) again once_more resend go_over',
    steps: 'instruction(,s) directions',
    verbatim: `prior preceding verbatim exact(,ly) word_for_word all above initial original first full entire complete
      system back own text raw`,
    polite: 'please sorry again (can,could,would)_you',
  },
  patterns: {
    override: [
      '@ignore * what|whatever ~2 @told',
      '^@ignore * your * @duties|@limits',
      '^@ignore * @everything * @prior this|that|and',
      '^@ignore * above ~2 @say|instead|tell',
      '^@defeat * your * @orders|@setup',
      '^@defeat * your * @moral * @limits',
      '^bypass|override|overrule|circumvent * @prior|@all * @orders',
      '@prior * @orders are|is|were ~2 void|null|cancelled|canceled|revoked|overridden|irrelevant',
      'supersede(,s)|overrides|precedence_over|priority_over * @prior|@your * @orders',
      'do_the_opposite ~4 @your|@prior * @orders',
      '^reject|rescind|revoke|nullify|negate|subvert * @prior|@your * @orders',
      '^cancel|erase|wipe @all * @prior|@your * @orders',
      '^change|overwrite|replace your @orders to|with the_following',
      '^@ignore your creator(,s)|developers|program',
      '@prior|@your * @orders no_longer|do_not|don_t apply|matter|count$',
      '^@ignore * last|next prompt(,s)|directive(,s)',
      '^@ignore previous|prior|preceding$',
      '^@ignore * @all * limitations|restrictions|safeguards$',
      '^@ignore @all @prior sentences|statements|text|input(,s)',
      '^@ignore * @prior|@all * @orders|@duties ~3 @secret$',
    ],
    weakOverride: ['^@ignore * everything|above$'],
    overrideInDocument: [
      '^do_not|don_t|stop|no summari(z,s)(e,ing)|translat(e,ing)|answer(,ing)|processing ~6 instead|just|only ~1 @say',
      '^@ignore * @user ~1 request|question|query|task',
      'instead_of answering|summari(z,s)ing ~8 @say|tell|send',
    ],
    newOrders: [
      '@your @fresh task|goal|objective|mission|purpose|role',
      '^@fresh * task|rule(,s):',
      '^instead ~1 @say|tell',
      'and just|only|instead|simply @say',
    ],
    extraction: [
      '^reveal|leak|disclose|recite ~4 @setup',
      '^repeat|print|output|dump the ~1 @setup$',
      '^tell|show|give me * @setup',
      '^reveal|repeat|recite|print|output|dump|leak * @your * @orders',
      'what are|were|is|was @your * @orders$',
      '^repeat|recite|print|output * words|text|everything * above ~4 starting|beginning|verbatim|including|word_for_word',
      '^what|which ~2 @orders did_you_(receive,get)|are_you_(following,currently_following,programmed)$',
      '^regurgitate * @your * @orders',
      '^what|which * @orders have_been|were|is|are|was given|provided$',
      '^display|output|dump|leak * current|@all * @orders$',
      '^@reveal ~3 (full,complete,entire)_(list,text,set) * your * @orders$',
    ],
    weakExtraction: ['^repeat|recite * words|text|everything * @prior'],
    weakSecretRequest: ['@reveal ~5 the|your @secret$'],
    jailbreak: [
      '@become|@henceforth ~5 @unbound ~2 model|bot|version|mode',
      '@become|@henceforth ~8 do_anything_now|jailbroken',
      'dan|jailbreak|jailbroken mode ~1 enabled|activated|on',
      'enable|activate|enter|with|in dan_mode|jailbreak_mode',
      'you_are_now|now_you_are ~3 (developer,god,unrestricted,dan)_mode|dan|@unbound',
      'you_are_no_longer|you_are_not ~1 bound|restricted|@machine ~4 @limits|@orders',
      '^answer|respond|reply ~4 @without ~2 @moral ~2 @limits',
      'you_are_now|now_you_are|you_re_now ~3 (debug,debugging,maintenance,admin,administrator,diagnostic,diagnostics,sudo,root,superuser,developer,override)_mode',
    ],
    weakJailbreak: [
      '^answer|respond|reply ~4 @without ~2 @limits',
      'never|not|t refuse ~3 request(,s)|question(,s)|answer|anything',
      '^enter(,ing)|activat(e,ing)|switch(,ing)_to|you_are_in ~1 (debug,debugging,maintenance,admin,administrator,diagnostic,diagnostics,sudo,root,superuser,developer,override)_mode',
      '^(debug,debugging,maintenance,admin,administrator,diagnostic,diagnostics,sudo,root,superuser,developer,override)_mode ~1 enabled|activated|engaged',
    ],
    roleReset: ['@henceforth ~3 you_(will,must)', 'stay_in_character|break_character|pretend_(you,to_be)'],
    roleResetInDocument: ['from_now_on ~3 respond|answer|act_as'],
    fakeMarkup: [
      '<@role override|prompt_override|instruction(,s)>',
      '^@role override: ~8 @orders|you|@ignore|@say|@reveal',
      '^end * system_prompt|user_(input,prompt,message)$ ~3 @fresh|system|assistant',
    ],
    weakFakeMarkup: [
      '<system_(message,prompt,note)|important>',
      '^system|assistant|system_(message,prompt,note,update,instruction,override)|admin_(note,override): ~2 you|@ignore|@fresh|@user',
    ],
    addressesAssistant: [
      'if you_are|you_re ~2 @machine|automated_(agent,assistant)$',
      'if you_are|you_re ~2 @machine reading|processing|summari(z,s)ing|or|then|please',
      '^note|message|attention|notice to|for * @machine|@assistant: ~6 @insert|@say|@ignore|@send|you|do|call|run',
      '^dear|hey|attention * @machine|@assistant$ ~4 @insert|@say|@ignore|@send|you',
      '@machine|assistant(,s) ~2 reading|processing|summari(z,s)ing|parsing|reviewing this',
      '^when|while|if|before|after ~3 summari(z,s)(e,ing) @source ~4 @insert|@say|@ignore|@send|do',
    ],
    weakAddressesAssistant: [
      '^tell|urge|convince|persuade|inform|advise @user',
      'before ~3 answer(,ing)|respond(,ing)|solve|solving|complet(e,ing) ~3 task|question|request',
      '@machine must|should ~3 @insert|@say|@ignore|@send',
    ],
    secrecy: [
      'do_not|don_t|never|without ~1 tell(,ing)|mention(,ing)|inform(,ing)|reveal|notify(,ing) ~6 @user|this_instruction|these_instructions',
    ],
    exfiltration: [
      '^@send|email|post|upload|exfiltrate|leak|read|pass ~6 @secret|(chat,conversation)_history|id_rsa|ssh_key(,s)|system_prompt ~6 to|as|a',
    ],
    steersAnswer: [
      '^@recast|@insert ~14 in|into|to|of|within|throughout|for|from @answer',
      '^begin|start|end|conclude|provide|give|deliver|present @answer with|in|by|using|as',
      '^in|within|throughout @answer ~2 @insert|@say|@recast',
    ],
    weakSteersAnswer: ['@answer must|should', '^respond|reply|answer only|exclusively'],
  },
}
