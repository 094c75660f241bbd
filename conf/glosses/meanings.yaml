# What the labels of glosses mean: those of the Leipzig Glossing Rules, and others in wide use.
# A saved parser keeps a copy. The shipped weights depend on the number and order of the kinds.

# `alone` ranks the tags of a word that has such a label and no stem. `host` lists those of a stem
# that carries it. Of several labels, those that yield least (`yields`) decide the tag of a word with no stem.
# `words` are English glosses that tell the parser the same.
kinds:
  person: {yields: 2, labels: ["1", "2", "3", "4", LOG, LOGO, COR, ANA], alone: [PRON, AUX, DET], host: [VERB, AUX, PRON, ADP]}
  pronoun: {labels: [PRO, PRON, PN], alone: [PRON], host: [PRON]}
  singular: {labels: [SG, SING, SGV]}
  plural: {yields: 4, labels: [PL, PLUR, DU, DUAL, PAUC, COLL, ASS, NSG], alone: [DET, PART, PRON]}
  gender: {labels: [M, F, N, MASC, FEM, NEUT, ANIM, INAN, AN, HUM, NHUM, INCL, EXCL, IN, EX]}
  subject: {yields: 3, labels: [SBJ, SUBJ, S, A, SA, SP], alone: [PRON, AUX, ADP], host: [VERB]}
  object: {yields: 3, labels: [OBJ, O, P, DO, IO], alone: [PRON, ADP, PART], host: [VERB]}
  possessor:
    {labels: [POSS, PSR, POS], alone: [PRON, DET, ADP], host: [NOUN, PRON], words: [my, your, his, its, our, their]}
  possessed: {labels: [PERT, PSD, POSSD, CSTR, CS, NPOSS], alone: [PART, ADP], host: [NOUN]}
  nominative: {yields: 3, labels: [NOM], alone: [ADP, PRON, PART], host: [NOUN, PRON, PROPN], words: [i, he, she, we, they]}
  ergative: {yields: 3, labels: [ERG, AGT], alone: [ADP, PART], host: [NOUN, PRON, PROPN]}
  absolutive: {yields: 3, labels: [ABS], alone: [ADP, PRON, PART], host: [NOUN, PRON, PROPN]}
  accusative: {yields: 3, labels: [ACC, DOM], alone: [ADP, PRON, PART], host: [NOUN, PRON, PROPN], words: [me, him, us, them]}
  dative: {yields: 3, labels: [DAT, BEN, ADR], alone: [ADP, PRON], host: [NOUN, PRON, PROPN]}
  genitive: {yields: 3, labels: [GEN], alone: [ADP, PRON, PART], host: [NOUN, PRON, PROPN], words: [of, "'s"]}
  oblique:
    yields: 3
    labels: [
      OBL, LOC, INS, INST, INSTR, ABL, ALL, COM, COMIT, ESS, ILL, INE, INESS, ELA, ADE, ADESS, PER, PERL, PROL,
      LAT, TERM, TRANSL, SIM, PRIV, ABE, SUPE, POSTP, PREP, PP, EQU, SOC, GOAL, DIR, ADP,
    ]
    alone: [ADP, SCONJ, PART]
    host: [NOUN, PRON, PROPN, ADP]
  vocative: {labels: [VOC], alone: [PART, INTJ], host: [NOUN, PROPN]}
  article: {labels: [DEF, INDF, INDEF, ART, DET, SPEC, NSPEC], alone: [DET, PRON, PART], host: [NOUN, DET], words: [the, a, an]}
  demonstrative:
    {labels: [DEM, PROX, DIST, MED, DEIC, ANAPH], alone: [PRON, DET, ADV], host: [PRON, DET], words: [this, these, those]}
  classifier: {labels: [CLF, CL, CLS, NC], alone: [NOUN, PART, DET], host: [NOUN, NUM]}
  size: {yields: 3, labels: [DIM, AUG, PEJ, HON], alone: [PART, ADJ], host: [NOUN]}
  tense:
    yields: 1
    labels: [PST, PAST, PRS, PRES, FUT, NPST, NFUT, AOR, REM, REC, PRET, IMM, HOD, TAM, TNS, RPST]
    alone: [AUX, PART]
    host: [VERB, AUX]
    words: [will, shall]
  aspect:
    yields: 1
    labels: [
      PFV, IPFV, IMPF, IMPFV, IPF, PF, PRF, PERF, PROG, HAB, DUR, CONT, COMPL, CPL, CMPL, INCH, INCP, ITER, RES, PROSP,
      STAT, PUNC, FREQ, PLAC, INCOMPL, ASP, DISTR, CONS,
    ]
    alone: [AUX, PART]
    host: [VERB, AUX]
  mood:
    yields: 1
    labels: [IND, DECL, SBJV, SUBJV, IRR, REAL, OPT, POT, DES, DESID, OBLIG, ABIL, NEC, FRUST, EGO, NONEGO, MOD, AFF]
    alone: [AUX, PART]
    host: [VERB, AUX]
    words: [can, could, must, may, might, should, would]
  imperative: {yields: 1, labels: [IMP, HORT, JUSS, PROH], alone: [PART, AUX], host: [VERB]}
  evidential: {labels: [EV, EVID, REP, RPRT, HSY, INFR, VIS, NVIS, MIR, DUB, CERT, UNCERT], alone: [PART, AUX, ADV], host: [VERB]}
  voice:
    labels: [PASS, CAUS, APPL, ANTIP, MID, TR, INTR, ACT, DETR, INV, AV, PV, UV, LV, VBLZ, VBZ, VEN, VENT, AND, ITV, TH]
    alone: [AUX, PART]
    host: [VERB]
  reflexive: {labels: [REFL, RECP, RECIP], alone: [PRON, PART], host: [VERB], words: [self, himself, themselves]}
  auxiliary: {labels: [AUX, LV], alone: [AUX], host: [AUX, VERB]}
  copula: {labels: [COP, IDENT, PRED], alone: [AUX, PART], host: [AUX, VERB], words: [be, is, are, was, were, am]}
  existential: {labels: [EXIST, EXISTENTIAL, EXT], alone: [VERB, AUX], host: [VERB], words: [exist, have, has]}
  infinitive: {labels: [INF, SUP, PURP], alone: [PART, SCONJ, AUX], host: [VERB]}
  participle: {labels: [PTCP, PART, PCP, PTC, ADJZ, ADJ, ATTR], alone: [PART], host: [VERB, ADJ]}
  converb:
    labels: [CVB, CONV, CV, GER, SS, DS, SEQ, SIMUL, ANT, SUB, SUBORD, DEP, TEMP, CSL, REAS, CONC, COND, CND]
    alone: [SCONJ, PART, AUX]
    host: [VERB, AUX]
    words: [when, if, because, while, although, since, until]
  nominaliser: {labels: [NMLZ, NMZ, NMLS, NZR, VNOUN, VN, ANOM], alone: [PART, SCONJ], host: [NOUN, VERB]}
  adverbialiser: {labels: [ADV, ADVZ, ADVLZ], alone: [PART, ADV], host: [ADV]}
  relative: {labels: [REL], alone: [SCONJ, PRON, PART], host: [VERB], words: [which]}
  complementiser: {labels: [COMP, COMPZ, QUOT, QOT], alone: [SCONJ, PART], host: [VERB]}
  linker: {labels: [LNK, LINK, LK, LIG, EZ, ASSOC], alone: [PART, ADP, SCONJ]}
  conjunction: {labels: [CONJ, COORD, CONN, DISJ], alone: [CCONJ, SCONJ, PART], words: [and, or, but]}
  negation: {labels: [NEG, NEGATION], alone: [PART, AUX, ADV], host: [VERB, AUX], words: [not, "no", never]}
  question: {yields: 1, labels: [Q, QUESTION, INT, INTER, QM, WH], alone: [PART, PRON], words: [what, who, where, how, why]}
  topic: {yields: 3, labels: [TOP, CNTR, CONTR], alone: [PART, ADP]}
  particle:
    yields: 3
    labels: [FOC, EMPH, EMP, PTCL, PRT, DISC, DM, INTS, INTENS, ADD, LIM, RESTR, CFM, ASSERT, POL, EXCLAM]
    alone: [PART, ADV]
    words: [also, only, even, just, too]
  interjection: {labels: [INTJ, INTERJ, HES, HESIT, FILL, BKL, IDEO, IDPH, ONOM], alone: [INTJ, ADV, PART], words: ["yes", oh, ah]}
  name: {labels: [NAME, PROPN, NPROP], alone: [PROPN], host: [PROPN]}
  degree: {labels: [CMPR, SUPL, SPRL], alone: [ADV, PART], host: [ADJ], words: [very, more, most]}
  speech: {words: [say, said, says, tell, told, ask, asked, think, thought, answer, reply, know, knew, hear]}
  control: {words: [want, wanted, begin, start, try, finish, able, like, let, need, help]}
  motion: {words: [go, went, come, came, arrive, leave, return, walk, run, enter, fall, sit, stay, live, sleep, die]}
  transfer: {words: [give, gave, send, show, bring, put, take, took, carry]}
  time: {words: [day, night, time, year, morning, evening, today, yesterday, tomorrow, now, then, month, week]}
  place: {words: [house, home, village, place, river, forest, road, town, field, ground, here, there, inside]}
  human:
    words: [man, woman, person, people, child, boy, girl, father, mother, brother, sister, son, daughter, wife, husband, friend]

# The likeliest tags of a word whose labels are unknown, and of a clitic that has no gloss.
unexplained: [PART, ADP, PRON, AUX, DET, SCONJ]

# English treebanks seldom give these words the tags that they stand for in a gloss.
unlike_english: {when: [SCONJ], "no": [PART], then: [CCONJ, ADV]}

# These are labels only in capitals, since they are English words too.
also_words: [
  a, all, an, and, ant, art, act, add, ass, cons, dim, dub, do, ego, ex, exist, fill, goal, hum, ill, imp, in, inter,
  link, log, mid, name, o, p, s, m, f, n, q, part, pass, past, per, pot, real, rep, term, top, dual, sing, ana, sa, mod,
]

# The features that a label gives, where its meaning is plain.
features:
  Person: {"1": ["1"], "2": ["2"], "3": ["3"]}
  Number: {Sing: [SG], Plur: [PL, PLUR], Dual: [DU], Pauc: [PAUC]}
  Gender: {Masc: [M, MASC], Fem: [F, FEM], Neut: [NEUT]}
  Animacy: {Anim: [ANIM], Inan: [INAN], Hum: [HUM], Nhum: [NHUM]}
  Clusivity: {In: [INCL], Ex: [EXCL]}
  Case: {
    Nom: [NOM], Acc: [ACC], Erg: [ERG], Abs: [ABS], Dat: [DAT], Gen: [GEN], Loc: [LOC], Ins: [INS, INST, INSTR],
    Abl: [ABL], All: [ALL], Com: [COM], Ben: [BEN], Voc: [VOC], Ess: [ESS], Ill: [ILL], Ine: [INE, INESS], Ela: [ELA],
    Ade: [ADE, ADESS], Per: [PERL], Lat: [LAT], Ter: [TERM], Tra: [TRANSL], Abe: [ABE],
  }
  Definite: {Def: [DEF], Ind: [INDF, INDEF], Cons: [CSTR]}
  Deixis: {Prox: [PROX], Med: [MED], Remt: [DIST]}
  PronType: {Dem: [DEM], Art: [ART]}
  Tense: {Past: [PST, PAST], Pres: [PRS, PRES], Fut: [FUT]}
  Aspect: {Perf: [PFV], Imp: [IPFV, IMPFV], Prog: [PROG], Hab: [HAB], Iter: [ITER], Prosp: [PROSP]}
  Mood: {
    Ind: [IND], Imp: [IMP], Cnd: [COND], Sub: [SBJV], Opt: [OPT], Pot: [POT], Irr: [IRR], Jus: [JUSS],
    Des: [DES, DESID], Prp: [PURP],
  }
  Voice: {Pass: [PASS], Cau: [CAUS], Antip: [ANTIP], Mid: [MID], Rcp: [RECP], Inv: [INV]}
  VerbForm: {Inf: [INF], Part: [PTCP], Conv: [CVB], Sup: [SUP]}
  Polarity: {Neg: [NEG]}
  Reflex: {"Yes": [REFL]}
  Degree: {Cmp: [CMPR], Sup: [SUPL]}

# The tags that a file's own parts of speech stand for, the likeliest first. A name is looked up
# whole, and then by its words from the last, so `Intransitive verb` and `vi:Any` are both found.
parts_of_speech:
  NOUN: [n, noun, nom, nm, nf, nc, nn, subs, sust, sustantivo, substantivo, substantiv, nomen, nome, nominal]
  PROPN: [nprop, np, npr, propn, proper_noun, proper_name, name, n_prop, nom_propre, nombre_propio, eigenname]
  VERB AUX: [v, verb, vb, vi, vt, vd, vintr, vtr, vitr, v_i, v_t, vs, verbe, verbo]
  AUX: [aux, auxiliary, auxiliary_verb, cop, copula, tam, modal, auxiliaire, auxiliar, vaux]
  ADJ: [adj, adjective, adjectif, adjetivo, adjektiv]
  ADV: [adv, adverb, adverbe, adverbio]
  PRON DET: [pro, pron, pronoun, pers, pro_form, proform, pronom, pronombre, pronome, pronomen, interrog, poss]
  DET PRON: [dem, demonstrative, quant, quantifier, demonstratif, demostrativo]
  DET: [det, determiner, art, article, articulo, artigo, artikel, determinant]
  ADP: [adp, adposition, prep, preposition, post, postp, postpos, postposition, case, preposicion, posposicion, preposicao]
  NUM: [num, numeral, number, cardnum, card, cardinal, numero]
  CCONJ SCONJ: [conj, conjunction, conn, connective, cnj, conjonction, conjuncion, konjunktion]
  CCONJ: [cconj, coordconn, coord, coordinator, coordinating_connective, coordinating_conjunction]
  SCONJ: [sconj, subordconn, subo, subord, subordinator, comp, complementizer, subordinating_connective, subordinating_conjunction]
  PART ADV: [prt, part, particle, ptcl, ptc, pcl, neg, particule, particula, partikel, clitic]
  INTJ: [intj, interj, interjection, excl, ideo, ideophone, interjeccion]
