# @package _global_
# Written by experiments/paper.py: the best of 8 trials, by language, prior and variant.
defaults:
  - override /tags: upos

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
    none:
      crfae: {lr: 0.058, l1: 1.0, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.1, l1: 2.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.058, l1: 1.0, mu: 0.09, p: 0.14, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    ud:
      crfae: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.1, l1: 1.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      wl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
  czech:
    none:
      crfae: {lr: 0.058, l1: 1.0, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.1, l1: 2.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.14, l1: 0.55, mu: 0.76, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      fl: {lr: 0.058, l1: 1.0, mu: 0.09, p: 0.14, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    ud:
      crfae: {lr: 0.083, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.1, model_start: uniform_root, model_start_passes: 0}
      da: {lr: 0.1, l1: 2.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.0092, l1: 0.7, mu: 0.052, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      fl: {lr: 0.083, l1: 2.5, mu: 0.24, p: 0.6, prior_weight: 1.1, model_start: uniform_root, model_start_passes: 0}
  danish:
    none:
      crfae: {lr: 0.14, l1: 0.55, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      da: {lr: 0.14, l1: 0.55, mu: 0, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      wl: {lr: 0.14, l1: 0.55, mu: 0.76, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      fl: {lr: 0.14, l1: 0.55, mu: 0.76, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
    ud:
      crfae: {lr: 0.083, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.1, model_start: uniform_root, model_start_passes: 0}
      da: {lr: 0.0092, l1: 0.7, mu: 0, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      wl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
  dutch:
    none:
      crfae: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.058, l1: 1.0, mu: 0, p: 0.14, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
    ud:
      crfae: {lr: 0.0092, l1: 0.7, mu: 0.3, p: 0.3, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      da: {lr: 0.0092, l1: 0.7, mu: 0, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      wl: {lr: 0.0092, l1: 0.7, mu: 0.052, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
  english:
    none:
      crfae: {lr: 0.14, l1: 0.55, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      da: {lr: 0.14, l1: 0.55, mu: 0, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      wl: {lr: 0.14, l1: 0.55, mu: 0.76, p: 0.11, prior_weight: 1.0, model_start: counts, model_start_passes: 0}
      fl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    ud:
      crfae: {lr: 0.1, l1: 1.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      da: {lr: 0.0092, l1: 0.7, mu: 0, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      wl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.0092, l1: 0.7, mu: 0.052, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
  portuguese:
    none:
      crfae: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.058, l1: 1.0, mu: 0, p: 0.14, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.058, l1: 1.0, mu: 0.09, p: 0.14, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    ud:
      crfae: {lr: 0.083, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.1, model_start: uniform_root, model_start_passes: 0}
      da: {lr: 0.0092, l1: 0.7, mu: 0, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      wl: {lr: 0.0092, l1: 0.7, mu: 0.052, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      fl: {lr: 0.0092, l1: 0.7, mu: 0.052, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
  slovene:
    none:
      crfae: {lr: 0.1, l1: 1.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      da: {lr: 0.1, l1: 1.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      wl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
      fl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    ud:
      crfae: {lr: 0.083, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.1, model_start: uniform_root, model_start_passes: 0}
      da: {lr: 0.1, l1: 2.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
  swedish:
    none:
      crfae: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      da: {lr: 0.1, l1: 2.5, mu: 0, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      wl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
      fl: {lr: 0.058, l1: 1.0, mu: 0.09, p: 0.14, prior_weight: 1.0, model_start: counts, model_start_passes: 5}
    ud:
      crfae: {lr: 0.0092, l1: 0.7, mu: 0.3, p: 0.3, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      da: {lr: 0.0092, l1: 0.7, mu: 0, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      wl: {lr: 0.0092, l1: 0.7, mu: 0.052, p: 0.26, prior_weight: 3.0, model_start: authors, model_start_passes: 0}
      fl: {lr: 0.1, l1: 1.5, mu: 1, p: 0.3, prior_weight: 1.0, model_start: authors, model_start_passes: 5}
