# @package _global_
# Written by experiments/paper.py: the best of 12 trials, by language, prior and variant.
defaults:
  - override /tags: xpos

lr: ${tuned.${lang.name}.${prior.name}.${variant.name}.lr}
l1: ${tuned.${lang.name}.${prior.name}.${variant.name}.l1}
mu: ${tuned.${lang.name}.${prior.name}.${variant.name}.mu}
p: ${tuned.${lang.name}.${prior.name}.${variant.name}.p}
prior:
  weight: ${tuned.${lang.name}.${prior.name}.${variant.name}.weight}

tuned:
  wsj-sample:
    none:
      crfae: {lr: 0.038, l1: 3.8, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.11, l1: 3.2, mu: 0, p: 0.11, weight: 1.0}
      wl: {lr: 0.093, l1: 1.2, mu: 0.79, p: 0.21, weight: 1.0}
      fl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.0}
    penn:
      crfae: {lr: 0.068, l1: 0.62, mu: 0.3, p: 0.3, weight: 1.5}
      da: {lr: 0.077, l1: 0.57, mu: 0, p: 0.17, weight: 2.0}
      wl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.1}
      fl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.1}
