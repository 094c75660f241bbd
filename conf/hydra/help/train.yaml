defaults:
  - default

template: |
  Learn a dependency parser from sentences that have no trees, or only a few.

    python -m dcrfae.train                                   a small synthetic corpus
    python -m dcrfae.train +lang=basque variant=fl prior=ud  a treebank
    python -m dcrfae.train data.train=FILE +preset=universal your own text, with tags or without
    python -m dcrfae.train data.train=FILE +preset=best      tagged text, knowing no language's trees
    python -m dcrfae.train data.train=FILE +preset=raw       plain text, knowing none either
    python -m dcrfae.train -m +lang=basque mu=0,0.1,1        a sweep

  Data
    +lang            a folder of DCRFAE_DATA; without that, one of basque, czech, danish, dutch,
                     english, portuguese, slovene and swedish, downloaded once
    data.treebank    any other Universal Dependencies download, such as UD_Welsh-CCG
    data.train       your own file, glob or [list]; so too data.dev and data.test
    data.annotated   whole or partial trees to learn from; _ is an unknown head or relation
    data.max_length  the most words of a training sentence, without punctuation
    data.hold_out    how many sentences at the end of the training file serve as dev
    max_words        the most words of a dev or test sentence
    format           conllu, conllup, conll, dp, pos, vertical, txt, numbered or crfae, where the
                     suffix does not say; raw for running text, lines for an untokenised
                     sentence a line
    encoding         that of the files
    text.language    a code such as tr, for the language's casing and abbreviations
    text.letters     marks that belong to words, such as "'-"
    text.stops       further marks that end a sentence; the model remembers the text keys
    tags             upos, xpos, native, fine (nouns and verbs split by morphology) or ud; or
                     classes learned from the words: clark, brown, untagger, embedding and others;
                     or predicted, which +preset=universal takes if the text has no tags
    tags.classes     how many are learned; tags.text adds files to learn them from
    tags.words       a list of some words of each universal tag, which names the classes
    tags.encoder     a pretrained encoder, such as FacebookAI/xlm-roberta-base
    tags.map         a YAML file that gives your own tags their universal tags

  Method
    +preset          universal, best, no_rules or raw: one setting for every language
                     poster: the two-stage DMV of Spitkovsky et al. (2011)
    model            crf_autoencoder, staged or universal; or a baseline: dmv, neural_dmv,
                     convex_mst, left_chain, right_chain, rules, supervised, viterbi_dmv,
                     two_stage_dmv
    word_order       for universal: what you know of it, as in [sov,postpositions,adjective_first]
    variant          crfae (no noise), fl (drop features), wl (swap tags), wl_fl (both),
                     da (swap tags in input and output), marginal (fl, with the noise summed out)
    p                rate of corruption, in [0, 1); p_feature and p_word set the two apart
    mu               weight of the regulariser; 0 with variant=da or em=soft
    regularizer      paper (eqs. 16-20) or penalty (eq. 15, the opposite sign)
    em               hard or soft
    prior            head rules: none, ud, function_head or penn; or leaves, strong and others
    prior.weight     the bonus of an arc that matches a rule
    prior.at_parse   whether parsing uses the bonus too
    lr, l1           learning rate and L1 weight of the encoder
    init             a saved parser to start from
    imports          modules with parts of your own, such as an encoder= (docs/extending.md)
    epochs, seed
    seeds            how many seeds train at once, from seed on
    decode           best or minimum_risk
    trees.projective false lets arcs cross
    constraint.training, constraint.parsing
                     none, loose or sprawl: one word heads each fragment between punctuation

  Running
    out              the run's folder; in a sweep it holds one folder a job
    overwrite        whether to replace a finished run there
    resume           whether to go on with the run there, if there is one
    device           auto, cpu, cuda or cuda:N
    trees            back end of tree inference: auto, numba, triton or torch_struct

  Current values (docs/configuration.md explains them all):

  $CONFIG
