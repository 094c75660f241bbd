# Settings of experiments/universal_model.py.
defaults:
  - common
  - _self_

from_words: false  # true for the model that predicts tags
output: null  # in place of the shipped one
without: []  # languages to leave out
width: 64
words: 2500000  # that training sees in all
reordered: 0.4  # the share of them that are put in an invented word order
lr: 0.004
p: 0.1
seed: 0
tagger_steps: 800  # of each initial tagger; the refiner has five times as many
encoder_words: 400  # of each language, for the layer on a pretrained encoder; 0 for none

models: ${root:}/runs/universal  # where the measuring model is kept
# The measuring model lacks these, so that accuracy can be measured on them.
measured: [
  coptic, indonesian, korean, maltese, north_sami, uyghur, vietnamese, welsh, wolof,
  armenian, armenian_armtdp, buryat, kazakh, kurmanji, upper_sorbian,
  beja, cebuano, guajajara, ika, marathi, nahuatl, pashto, pesh,
  highland_puebla_nahuatl_itml, tupinamba_tudet,
]

# Only treebanks whose licence allows commercial use. dcrfae/steps/weights/CREDITS.md credits them.
treebanks:
  afrikaans: world/afrikaans/train.*
  armenian: world/armenian/train.*
  chinese: world/chinese/train.*
  classical_chinese: world/classical_chinese/train.*
  coptic: world/coptic/train.*
  faroese: world/faroese/train.*
  finnish: world/finnish/train.*
  indonesian: world/indonesian/train.*
  irish: world/irish/train.*
  japanese: world/japanese/train.*
  korean: world/korean/train.*
  lithuanian: world/lithuanian/train.*
  maltese: world/maltese/train.*
  naija: world/naija/train.*
  north_sami: world/north_sami/train.*
  russian: world/russian/train.*
  sanskrit: world/sanskrit/train.*
  scottish_gaelic: world/scottish_gaelic/train.*
  uyghur: world/uyghur/train.*
  vietnamese: world/vietnamese/train.*
  welsh: world/welsh/train.*
  wolof: world/wolof/train.*
  czech: ud2/czech/dev.*  # CAC alone: the training file has FicTree too, which is non-commercial
  danish: ud2/danish/train.*
  english: ud2/english/train.*
  portuguese: ud2/portuguese/train.*
  slovene: ud2/slovene/train.*
  buryat: conll18/buryat/*.conllu.gz
  kazakh: conll18/kazakh/*.conllu.gz
  kurmanji: conll18/kurmanji/*.conllu.gz
  upper_sorbian: conll18/upper_sorbian/*.conllu.gz
  armenian_armtdp: conll18/armenian/*.conllu.gz
  beja: field/beja/*.conllu.gz
  cebuano: field/cebuano/*.conllu.gz
  guajajara: field/guajajara/*.conllu.gz
  ika: field/ika/*.conllu.gz
  marathi: field/marathi/*.conllu.gz
  nahuatl: field/nahuatl/*.conllu.gz
  pashto: field/pashto/*.conllu.gz
  pesh: field/pesh/*.conllu.gz
  abkhaz_abnc: small/abkhaz_abnc/*.conllu.gz
  akkadian_riao: small/akkadian_riao/*.conllu.gz
  akuntsu_tudet: small/akuntsu_tudet/*.conllu.gz
  amharic_att: small/amharic_att/*.conllu.gz
  arabic_pud: small/arabic_pud/*.conllu.gz
  bambara_crb: small/bambara_crb/*.conllu.gz
  bhojpuri_bhtb: small/bhojpuri_bhtb/*.conllu.gz
  breton_keb: small/breton_keb/*.conllu.gz
  cantonese_hk: small/cantonese_hk/*.conllu.gz
  chukchi_hse: small/chukchi_hse/*.conllu.gz
  egyptian_ujaen: small/egyptian_ujaen/*.conllu.gz
  erzya_jr: small/erzya_jr/*.conllu.gz
  gujarati_gujtb: small/gujarati_gujtb/*.conllu.gz
  hausa_northernautogramm: small/hausa_northernautogramm/*.conllu.gz
  hausa_southernautogramm: small/hausa_southernautogramm/*.conllu.gz
  hebrew_iahltknesset: small/hebrew_iahltknesset/*.conllu.gz
  highland_puebla_nahuatl_itml: small/highland_puebla_nahuatl_itml/*.conllu.gz
  hindi_pud: small/hindi_pud/*.conllu.gz
  hittite_hittb: small/hittite_hittb/*.conllu.gz
  javanese_csui: small/javanese_csui/*.conllu.gz
  kangri_kdtb: small/kangri_kdtb/*.conllu.gz
  karo_tudet: small/karo_tudet/*.conllu.gz
  komi_zyrian_lattice: small/komi_zyrian_lattice/*.conllu.gz
  malayalam_ufal: small/malayalam_ufal/*.conllu.gz
  moksha_jr: small/moksha_jr/*.conllu.gz
  munduruku_tudet: small/munduruku_tudet/*.conllu.gz
  nenets_tundra: small/nenets_tundra/*.conllu.gz
  northwest_gbaya_autogramm: small/northwest_gbaya_autogramm/*.conllu.gz
  odia_odtb: small/odia_odtb/*.conllu.gz
  ottoman_turkish_dudu: small/ottoman_turkish_dudu/*.conllu.gz
  sindhi_isra: small/sindhi_isra/*.conllu.gz
  tagalog_trg: small/tagalog_trg/*.conllu.gz
  tatar_nmctt: small/tatar_nmctt/*.conllu.gz
  teko_tudet: small/teko_tudet/*.conllu.gz
  tupinamba_tudet: small/tupinamba_tudet/*.conllu.gz
  uzbek_ut: small/uzbek_ut/*.conllu.gz
  uzbek_uzudt: small/uzbek_uzudt/*.conllu.gz
  xavante_xdt: small/xavante_xdt/*.conllu.gz
  yakut_yktdt: small/yakut_yktdt/*.conllu.gz
  yoruba_ytb: small/yoruba_ytb/*.conllu.gz
  yupik_sli: small/yupik_sli/*.conllu.gz
  zaar_autogramm: small/zaar_autogramm/*.conllu.gz
