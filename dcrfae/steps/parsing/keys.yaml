title: Training and decoding
keys:
  data.max_length: The most words of a sentence of `data.train` that is trained on, without punctuation.
  epochs:
    text: How many epochs there are. The last one's model is kept. Under `model=universal` they fit only the decoder.
    model: [crf_autoencoder, universal, dmv, neural_dmv, viterbi_dmv, convex_mst, supervised, your own]
  lr:
    text: The learning rate of the encoder or the network.
    model: [crf_autoencoder, universal, neural_dmv, supervised, your own]
  variant: >-
    The [corruption](../research/method.md#corruption): `crfae` has none, `fl` drops features, `wl` swaps
    tags, `wl_fl` does both, `da` swaps tags in input and output, and `marginal` sums the noise of
    `fl` out. The baselines have `none`, and the DMVs also take `wl` and `da`.
  p: The rate of corruption, in [0, 1).
  p_feature: The rate at which features are dropped, if it is not `p`.
  p_word: The rate at which tags are swapped, if it is not `p`.
  seed:
    text: It decides the shuffling, the noise and any random start.
    model: [crf_autoencoder, universal, neural_dmv, supervised, your own]
  seeds: How many [seeds train at once](../research/runs.md#many-seeds), from `seed` on.
  decode: "`best` is the likeliest tree, and `minimum_risk` the one with the most arcs right in expectation."
  trees: "The [back end](speed.md#back-ends) of tree inference: `auto`, `numba` (CPU), `triton` (CUDA) or `torch_struct`."
  trees.projective: "`false` lets arcs cross. The DMVs, `model=universal` and `model.valence=true` refuse that. The last lets them cross where your trees do, unless this is `true`."
  constraint.training: >-
    `none`, `loose` or `sprawl`: [what punctuation forbids](../research/poster.md#loose-and-sprawl) of a
    projective tree in training.
  constraint.parsing: The same in parsing.
