const listOf = (words: string): string[] => words.trim().split(/\s+/);

/** Neither indexed nor searched for. */
export const STOP_WORDS = new Set(
  listOf(`
    a able about actually after again all also am an and any anything are as at be because been before being between
    both but by can could currently d did didn do does doesn doing don each even ever for from get give going got had
    has have having he hello help her here hey hi him his how i if in into is isn it its just know let lets like ll m
    many may me might more most much must my need no not now of off ok okay on only or other our out over per please
    re really s shall she should show so some someone something still such sure t tell than thank thanks that the
    their them then there these they thing things think this those through to too try trying up us use used using ve
    very via want was way we well were what when where whether which while who why will with within without won would
    yes you your
    어떻 떻게 어때 해야 부탁 알려 려줘 좀 したい します ください てください してください ですか ますか されている している`),
);

/** Words of any small edit. They are everyday words too, but unlike the others can be all that a skill is for. */
export const EDITING_WORDS = new Set(
  listOf(`
    add change check comment create delete explain file fix folder function line manage move paragraph print read
    remove rename retry revert sentence typo undo update variable word write`),
);

/** These only look like forms of everyday words. */
export const NO_FORMS = new Set(["meeting", "news"]);

/** Words of any conversation about any work. They help to order matches, but make none by themselves. */
export const EVERYDAY_WORDS = new Set(
  listOf(`
    above absolutely afternoon agree ahead almost already alright always amazing another answer anyhow anyway
    apologies appreciate ask awesome back bad begin below best better big bit blank bottom break brilliant bring bye
    call carry cheers come continue cool correct day definitely different done down earlier easy eight else end
    enough evening everything exactly excellent fail fair fantastic feel few find fine finish first five forget four
    glad go good goodbye great guess haha half happen happy hard hear hmm hold hope hour idea ignore indeed instead
    interesting job keep kind last late later leave left less lgtm life little lol long longer look lot love lovely
    made make maybe mean meant meet mind minute mistake moment morning nah name never nevermind new next nice night
    nine none nope nothing number oh old once one oops open option part people perfect place pretty probably problem
    proceed put question quick quite rather ready rest right run said same say second see seem sense set seven short
    shorter six skip small soon sorry sound start step stop stuff take talk ten third three thx time today tomorrow
    tonight top turn two understand until value wait week welcome went whatever whole wonderful work worries worry
    wow wrong yeah year yep yesterday yet yup
    감사 고마 마워 워요 고맙 맙습 습니 니다 안녕 계속 진행 좋아 아요 다시 그래 네 응 해줘 주세 세요 谢谢
    오늘 내일 어제 이번 继续 明白 辛苦 苦了 没问 问题 工作 今天 了解 大丈 丈夫 可以 好 是 続 願 ありがとう ありがとうございます こんにち おはよう けてください いします`),
);

/** Short forms, and names that hold a symbol, with the word that each stands for. */
export const ALIASES = new Map(
  listOf(`
    .net=dotnet a/b=ab a11y=accessibility analyses=analyze analysis=analyze app=application apps=application
    auth=authentication c#=csharp c++=cpp config=configuration configs=configuration db=database deps=dependencies
    dev=development dir=directory doc=documentation docs=documentation env=environment f#=fsharp golang=go
    i18n=internationalization infra=infrastructure js=javascript k8s=kubernetes l10n=localization lib=library
    libs=library mongo=mongodb perf=performance postgresql=postgres prod=production py=python repo=repository
    repos=repository retro=retrospective spec=specification specs=specification stats=statistics ts=typescript
    vuln=vulnerability vulns=vulnerability yml=yaml`).map((entry) => entry.split("=") as [string, string]),
);
