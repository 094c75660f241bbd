# @package _global_
# Written by experiments/paper.py: the best of 60 trials, by language, prior and variant.
defaults:
  - override /tags: native

data:
  hold_out: ${tuned.${lang.name}.reading.data_hold_out}
encoding: ${tuned.${lang.name}.reading.encoding}
format: ${tuned.${lang.name}.reading.format}
tags:
  gold: ${tuned.${lang.name}.reading.tags_gold}
  letters: ${tuned.${lang.name}.reading.tags_letters}
  map: ${tuned.${lang.name}.reading.tags_map}
lr: ${tuned.${lang.name}.${prior.name}.${variant.name}.lr}
l1: ${tuned.${lang.name}.${prior.name}.${variant.name}.l1}
mu: ${tuned.${lang.name}.${prior.name}.${variant.name}.mu}
p: ${tuned.${lang.name}.${prior.name}.${variant.name}.p}
prior:
  weight: ${tuned.${lang.name}.${prior.name}.${variant.name}.prior_weight}
model:
  start: ${tuned.${lang.name}.${prior.name}.${variant.name}.model_start}
  start_passes: ${tuned.${lang.name}.${prior.name}.${variant.name}.model_start_passes}
  rules_scale: 0

tuned:
  basque:
    reading: {data_hold_out: 400, encoding: latin-1, format: conll, tags_gold: xpos, tags_letters: 0, tags_map: null}
    none:
      crfae: {lr: 0.045, l1: 1.7, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.045, l1: 1.7, mu: 0, p: 0.25, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.044, l1: 0.9, mu: 0.56, p: 0.32, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.045, l1: 1.7, mu: 0.84, p: 0.25, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    function_head:
      crfae: {lr: 0.022, l1: 0.99, mu: 0.3, p: 0.3, prior_weight: 0.81, model_start: counts, model_start_passes: 5}
      da: {lr: 0.015, l1: 0.59, mu: 0, p: 0.11, prior_weight: 1.7, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.12, l1: 0.47, mu: 0.12, p: 0.22, prior_weight: 1.5, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
  czech:
    reading: {data_hold_out: 0, encoding: utf-8, format: null, tags_gold: xpos, tags_letters: 2, tags_map: prague}
    none:
      crfae: {lr: 0.1, l1: 2.6, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      da: {lr: 0.044, l1: 0.9, mu: 0, p: 0.32, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.023, l1: 1.0, mu: 0.084, p: 0.24, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.015, l1: 0.59, mu: 0.89, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    function_head:
      crfae: {lr: 0.022, l1: 0.99, mu: 0.3, p: 0.3, prior_weight: 0.81, model_start: counts, model_start_passes: 5}
      da: {lr: 0.041, l1: 0.71, mu: 0, p: 0.1, prior_weight: 0.55, model_start: counts, model_start_passes: 0}
      wl: {lr: 0.041, l1: 0.71, mu: 0.056, p: 0.1, prior_weight: 0.55, model_start: counts, model_start_passes: 0}
      fl: {lr: 0.022, l1: 0.99, mu: 0.063, p: 0.17, prior_weight: 0.81, model_start: counts, model_start_passes: 5}
  danish:
    reading: {data_hold_out: 800, encoding: utf-8, format: null, tags_gold: upos, tags_letters: 0, tags_map: parole}
    none:
      crfae: {lr: 0.11, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      da: {lr: 0.13, l1: 3.2, mu: 0, p: 0.16, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      wl: {lr: 0.16, l1: 0.66, mu: 0.59, p: 0.48, prior_weight: 1.0, model_start: uniform_root, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
    function_head:
      crfae: {lr: 0.17, l1: 1.5, mu: 0.3, p: 0.3, prior_weight: 1.5, model_start: authors, model_start_passes: 0}
      da: {lr: 0.087, l1: 2.2, mu: 0, p: 0.42, prior_weight: 2.1, model_start: uniform_root, model_start_passes: 5}
      wl: {lr: 0.087, l1: 2.2, mu: 0.075, p: 0.42, prior_weight: 2.1, model_start: uniform_root, model_start_passes: 5}
      fl: {lr: 0.15, l1: 0.83, mu: 0.41, p: 0.4, prior_weight: 1.4, model_start: uniform_root, model_start_passes: 0}
  wsj-sample:
    reading: {data_hold_out: 0, encoding: utf-8, format: null, tags_gold: xpos, tags_letters: 0, tags_map: null}
    none:
      crfae: {lr: 0.11, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      da: {lr: 0.13, l1: 3.2, mu: 0, p: 0.16, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      wl: {lr: 0.18, l1: 0.44, mu: 0.054, p: 0.22, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      fl: {lr: 0.16, l1: 0.66, mu: 0.59, p: 0.48, prior_weight: 1.0, model_start: uniform_root, model_start_passes: 5}
    penn:
      crfae: {lr: 0.023, l1: 1.0, mu: 0.3, p: 0.3, prior_weight: 0.23, model_start: counts, model_start_passes: 5}
      da: {lr: 0.097, l1: 0.61, mu: 0, p: 0.15, prior_weight: 0.33, model_start: authors, model_start_passes: 5}
      wl: {lr: 0.16, l1: 0.66, mu: 0.59, p: 0.48, prior_weight: 0.26, model_start: uniform_root, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
