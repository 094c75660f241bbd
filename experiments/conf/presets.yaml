# Settings of experiments/presets.py.
defaults:
  - common
  - size: full
  - _self_

results: ${root:}/experiments/results/presets.csv
studies: [accuracy, world, ablation, seeds]

tables:
  published:
    languages:
      [han2019/basque, han2019/french, han2019/italian, han2019/polish, han2019/portuguese,
       han2019/spanish]
    presets:
      "`best`": {preset: best}
      "`no_rules`": {preset: no_rules}
    rules: &rules
      "`model=rules`": {model: rules}
      "`model=rules prior=strong`": {model: rules, prior: strong, tags: ud}
  ud2:
    languages:
      [ud2/basque, ud2/czech, ud2/danish, ud2/dutch, ud2/english, ud2/portuguese, ud2/slovene,
       ud2/swedish]
    presets: &best
      "`best`": {preset: best}
    rules: *rules
  verb last:
    languages: [han2019/japanese, han2019/turkish]
    presets: *best
    rules: *rules
  others:
    languages:
      [han2019/czech, han2019/danish, han2019/dutch, han2019/english, han2019/slovene,
       han2019/swedish]
    presets: *best
    rules: *rules
  function heads:
    languages: [wsj-sample]
    presets:
      "`best prior=strong_function_head`": {preset: best, prior: strong_function_head}
    rules:
      "`model=rules prior=penn`": {model: rules, prior: penn, tags: xpos}
      "`model=rules prior=strong_function_head`":
        {model: rules, prior: strong_function_head, tags: ud}

world:  # no treebank of these languages had a part in choosing the preset
  [world/afrikaans, world/armenian, world/chinese, world/classical_chinese, world/coptic,
   world/faroese, world/finnish, world/greek, world/hungarian, world/indonesian, world/irish,
   world/italian, world/korean, world/latin, world/lithuanian, world/maltese, world/naija,
   world/north_sami, world/russian, world/sanskrit, world/scottish_gaelic, world/telugu,
   world/urdu, world/uyghur, world/vietnamese, world/welsh, world/wolof]

chosen_on:
  [han2019/basque, han2019/french, han2019/japanese, han2019/polish, han2019/portuguese,
   han2019/turkish, ud2/dutch, ud2/english]

ablation:  # changes to +preset=best
  the preset: {}
  no corruption: {variant: crfae}
  μ = 0: {mu: 0}
  marginalised noise: {variant: marginal}
  the DMV stage alone: {model: dmv, epochs: 5}
  no DMV stage, 7 epochs: {stages: [], epochs: 7}
  no valence in the decoder: {model.valence: false}
  no endings: {tags.endings: false}
  no copula or CONJ class: {tags: upos, tags.endings: true}
  best tree, not minimum risk: {decode: best}
  at most 10 words: {data.max_length: 10}
  no prior in parsing: {prior.at_parse: false}
  no head rules: {prior.weight: 0}
  no preferences: {prior.preferences: []}
  no leaves:
    prior.leaves: {ADP: 0, AUX: 0, CCONJ: 0, DET: 0, PART: 0, SCONJ: 0, ADV: 0, PRON: 0}
  no sides: {prior.sides: 0}
  no length bias: {prior.length: 0, prior.log_length: 0}
  no punctuation: {prior.punctuation: 0}
  no coordination: {prior.coordination: 0}

variance:
  "`prior=ud`": {prior: ud}
  "`prior=ud model.average=10`": {prior: ud, model.average: 10}
  "`prior=ud decode=minimum_risk`": {prior: ud, decode: minimum_risk}
  "`prior=ud variant=marginal`": {prior: ud, variant: marginal}
  "`+preset=best`": {preset: best}
