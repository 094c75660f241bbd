# Settings of experiments/languages.py.
defaults:
  - common
  - size: full
  - _self_

results: ${root:}/experiments/results/languages.csv
tuned: ${root:}/conf/tuned  # where the winners of tuning go
studies: [authors, tuning, claims, choosing]

# One treebank of each language that has 100 training sentences of at most 10 words.
whole:
  [ud2/basque, ud2/czech, ud2/danish, ud2/dutch, ud2/english, ud2/portuguese, ud2/slovene,
   ud2/swedish, world/afrikaans, world/armenian, world/classical_chinese, world/coptic,
   world/faroese, world/finnish, world/greek, world/hungarian, world/irish, world/korean,
   world/latin, world/lithuanian, world/maltese, world/naija, world/north_sami, world/russian,
   world/sanskrit, world/scottish_gaelic, world/telugu, world/turkish, world/uyghur,
   world/vietnamese, world/welsh, world/wolof, han2019/french, han2019/italian, han2019/japanese,
   han2019/polish, han2019/spanish, field/beja, field/guajajara, field/ika, field/marathi,
   field/nahuatl, field/pesh, small/egyptian_ujaen, small/erzya_jr, small/uzbek_uzudt,
   small/zaar_autogramm]
halved:  # the first half of the test file is the training text
  [conll18/buryat, conll18/kazakh, conll18/kurmanji, conll18/upper_sorbian,
   small/abkhaz_abnc, small/akkadian_riao,
   small/akuntsu_tudet, small/amharic_att, small/bambara_crb, small/breton_keb, small/cantonese_hk,
   small/chukchi_hse, small/hausa_southernautogramm, small/highland_puebla_nahuatl_itml,
   small/javanese_csui, small/kangri_kdtb, small/karo_tudet, small/komi_zyrian_lattice,
   small/moksha_jr, small/northwest_gbaya_autogramm, small/ottoman_turkish_dudu, small/sindhi_isra,
   small/teko_tudet, small/tupinamba_tudet, small/yakut_yktdt, small/yupik_sli]

trials: 30  # for each system
tuning_seeds: 2
test_seeds: 5
search:  # the values of each key, in the order in which the keys are tried
  mu: [0.3, 0.15, 0.6, 1.0]
  p: [0.3, 0.15, 0.5]
  lr: [0.1, 0.03, 0.3, 0.01]
  l1: [2.5, 1.0, 5.0, 0.3]
  model.start: [counts, uniform_root]
  model.batch_size: [200, 50]
  model.smoothing: [1.0e-8, 1.0]
  model.start_passes: [5, 0]
  model.scale_at_parse: [false, true]
  model.average: [1, 10]
  epochs: [20, 40]
choosing: {mu: [0, 0.3, 0.6, 1.0], p: [0.1, 0.3, 0.5], seeds: 3}
