title: Grammar induction
keys:
  tuned: >-
    `+tuned=function-head` or `+tuned=ud2-upos` gives the [tuned settings](../research/replication.md#protocol)
    for this `+lang`, `prior` and `variant`, and chooses the tags. `+tuned=many-languages` gives one
    setting of `crfae`, `fl` or `wl` for every language.
  em:
    text: "`hard` or `soft`. The DMVs default to `soft`."
    model: [crf_autoencoder, dmv, neural_dmv, viterbi_dmv]
  mu:
    text: The weight of the regulariser, whose sign `regularizer` chooses. `variant=da` and `em=soft` need 0, and `variant=marginal` defaults to it.
    model: [crf_autoencoder]
  regularizer:
    text: "[Its sign](../research/method.md#the-regularisers-sign): `paper` (eqs. 16-20) or `penalty` (eq. 15)."
    model: [crf_autoencoder]
  l1:
    text: The L1 weight, against a batch's summed gradient.
    model: [crf_autoencoder, supervised]
  stages:
    text: "[Models to train first](../research/method.md#stages), as in `'stages=[{model: dmv, epochs: 5}]'`."
    model: [crf_autoencoder, dmv, neural_dmv, viterbi_dmv, convex_mst, supervised, your own]
  encoder:
    text: "`hashed`, or [one of your own](../research/extending.md#an-encoder)."
    model: [crf_autoencoder, convex_mst, supervised]
  model.encoder_options:
    text: The arguments of an encoder of your own.
    model: [crf_autoencoder, convex_mst, supervised]
  model.templates:
    text: "[What each feature reads](../research/extending.md#templates): tags, words, affixes, FEATS or punctuation. There are seven by default."
    model: [crf_autoencoder, convex_mst, supervised]
  model.distance_bins:
    text: The upper bounds of the bins of an arc's length. A last bin takes the rest.
    model: [crf_autoencoder, convex_mst, supervised]
  model.hash_bits:
    text: The hash table has 2^bits slots. By default the data decides.
    model: [crf_autoencoder, convex_mst, supervised]
  decoder:
    text: "`categorical`, which is the paper's θ, or [one of your own](../research/extending.md#a-decoder)."
    model: [crf_autoencoder]
  model.decoder_options:
    text: The arguments of a decoder of your own.
    model: [crf_autoencoder]
  model.decoder_steps:
    text: Its steps of Adam in each pass.
    model: [crf_autoencoder]
  model.decoder_lr:
    text: Its learning rate.
    model: [crf_autoencoder]
  model.batch_size:
    text: The sentences of a step. The other models have 50.
    model: [crf_autoencoder, supervised, your own]
  model.shuffle:
    text: With `false`, the encoder's passes take whole batches in the file's order, and wrap round at its end.
    model: [crf_autoencoder]
  model.epsilon_in_root:
    text: Whether Adagrad's rate is lr / √(G + 0.001), and not lr / (0.001 + √G).
    model: [crf_autoencoder]
  model.encoder_passes:
    text: The encoder's passes in an epoch.
    model: [crf_autoencoder]
  model.decoder_passes:
    text: The decoder's passes in an epoch.
    model: [crf_autoencoder]
  model.smoothing:
    text: The pseudocount of θ. `dmv` has 0.1, and `viterbi_dmv` 1.
    model: [crf_autoencoder, dmv, viterbi_dmv]
  model.decoder_head:
    text: Whether θ conditions on the `clean` or the `corrupted` head.
    model: [crf_autoencoder]
  model.decoder_bins:
    text: With `[]`, θ knows an arc's direction, and with `[1,2]` also these bins of distance.
    model: [crf_autoencoder]
  model.valence:
    text: Whether the decoder also decides when to stop, as a DMV does.
    model: [crf_autoencoder]
  model.rules_scale:
    text: >-
      If the prior has only head rules, training multiplies their bonus by this over n + 1, in a
      sentence of n words. With 0, the bonus is the same at every length.
    model: [crf_autoencoder]
  model.scale_at_parse:
    text: Whether parsing scales φ by 1 − `p_feature`.
    model: [crf_autoencoder]
  model.average:
    text: The model is the mean of this many last epochs.
    model: [crf_autoencoder]
  model.start:
    text: "[How θ starts](../research/method.md#model): `counts`, `uniform_root` or `authors`."
    model: [crf_autoencoder]
  model.start_passes:
    text: The passes that fit the encoder to the starting counts.
    model: [crf_autoencoder, your own]
  model.start_lr:
    text: Their learning rate.
    model: [crf_autoencoder]
  model.start_l1:
    text: Their L1 weight.
    model: [crf_autoencoder]
  model.tag_size:
    text: The size of a tag's embedding.
    model: [neural_dmv]
  model.valence_size:
    text: The size of the embedding of valence.
    model: [neural_dmv]
  model.hidden_size:
    text: The size of the hidden layer.
    model: [neural_dmv]
  model.start_steps:
    text: The steps of Adam on the starting counts.
    model: [neural_dmv]
  model.steps:
    text: The steps of Adam in an epoch. `convex_mst` has 10 steps of Frank-Wolfe.
    model: [neural_dmv, convex_mst]
  model.l2:
    text: The weight λ of the L2 term.
    model: [convex_mst]
  model.lexicalize:
    text: A word that is seen so often gets symbols of its own. With 0, none does.
    model: [viterbi_dmv]
  model.patience:
    text: Training stops after so many epochs without a better likelihood.
    model: [viterbi_dmv]
  model.smooth_in_training:
    text: With `false`, only the model that parses is smoothed.
    model: [viterbi_dmv]
  model.options:
    text: The arguments of [a model of your own](../research/extending.md#a-model).
    model: [your own]
