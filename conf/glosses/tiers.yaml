# The usual names of Toolbox's markers, ELAN's tiers and a table's columns, by what they hold.
# Earlier names are preferred. They are compared in small letters and without accents.
id: [ref, id, segnum, reference, referenz, referencia, number, numero, nummer, "no", nr, num, example]
speaker: [elanparticipant, speaker, participant, spk, sp, sprecher, locuteur, hablante, falante]
text: [
  tx, t, text, txt, primary_text, transcription, transcript, utterance, sentence, phrase, speech, spch,
  trs, orth, orthography, baseline, vernacular, original, texte, texto, transkription, transcripcion,
  transcricao, ausserung, satz, enonce, oracion, frase,
]
words: [wd, word, words, w, token, tokens, wort, worter, mot, mots, palabra, palabras, palavra, palavras]
morphemes: [
  mb, m, morph, morphs, morpheme, morphemes, analyzed_word, mr, mo, mph, mrph, segmentation, segmented,
  morphem, morpheme_break, morfema, morfemas, parse,
]
glosses: [
  ge, gl, g, gls, gloss, glosses, glossing, gn, gs, gf, gr, mg, glosse, glossen, glose, gloses, glosa, glosas,
]
pos: [ps, p, pos, upos, xpos, part_of_speech, msa, rx, cat, category, word_class, wortart, categorie, categoria]
translation: [
  ft, f, fte, fe, translation, translated_text, free_translation, trans, transl, free, tr, te, ftn, fn, tn,
  fts, ftf, ftr, english, eng, meaning, ubersetzung, traduction, traduccion, traducao,
]
start: [elanbegin, begin, start]
end: [elanend, end]

# An ELAN tier with one of these in its name holds no speech, or repeats that of another tier.
other: [
  gesture, gestures, gaze, note, notes, nt, comment, comments, title, paragraph, ipa, phonetic, phon,
  phone, phones, cf, hn, type, lit, geste, gesten, notiz, kommentar, nota, notas,
]
