# Settings of experiments/universal_model.py.
defaults:
  - common
  - _self_

from_words: false  # true for the model that predicts tags
output: null  # in place of the shipped one
without: []  # languages to leave out
width: 64
words: 2000000  # that training sees in all
reordered: 0.4  # the share of them that are put in an invented word order
lr: 0.004
p: 0.1
seed: 0
tagger_steps: 600  # of each initial tagger; the refiner has five times as many
encoder_words: 1200  # of each language, for the layer on a pretrained encoder; 0 for none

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
  telugu: world/telugu/train.*
  uyghur: world/uyghur/train.*
  vietnamese: world/vietnamese/train.*
  welsh: world/welsh/train.*
  wolof: world/wolof/train.*
  czech: ud2/czech/dev.*  # CAC alone: the training file has FicTree too, which is non-commercial
  danish: ud2/danish/train.*
  dutch: ud2/dutch/train.*
  english: ud2/english/train.*
  portuguese: ud2/portuguese/train.*
  slovene: ud2/slovene/train.*
