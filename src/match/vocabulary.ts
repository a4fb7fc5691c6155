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
    したい します ください てください してください ですか ますか されている している`),
);

/** Words of any conversation about any work. They help to order matches, but make none by themselves. */
export const EVERYDAY_WORDS = new Set(
  listOf(`
    above absolutely add afternoon agree ahead almost already alright always amazing another answer anyhow anyway
    apologies appreciate ask awesome back bad begin below best better big bit blank bottom break brilliant bring bye
    call carry change check cheers come comment continue cool correct day definitely delete different done down
    earlier easy eight else end enough evening everything exactly excellent explain fail fair fantastic feel few file
    find fine finish first five fix folder forget four function glad go good goodbye great guess haha half happen
    happy hard hear hmm hold hope hour idea ignore indeed instead job keep kind last late later leave left less lgtm
    life line little long longer look lot love lovely made make maybe mean meant mind minute mistake moment morning
    move nah name never nevermind new next nice night nine none nope nothing number oh old once one oops open option
    paragraph part people perfect place pretty print probably problem proceed put question quick quite rather read
    ready remove rename rest retry revert right run said same say second see seem sense sentence set seven short
    shorter six skip small soon sorry sound start step stop stuff take talk ten third three time today tomorrow
    tonight top turn two typo understand undo until update value variable wait week welcome went whatever whole
    wonderful word work wow write wrong yeah year yep yesterday yet yup
    감사 고마 마워 워요 고맙 맙습 습니 니다 안녕 계속 진행 좋아 아요 다시 그래 네 응 해줘 주세 세요 谢谢
    你好 继续 可以 好 是 続 願 ありがとう ありがとうございます こんにち おはよう けてください いします`),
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
