# @package _global_
# Written by experiments/paper.py: the best of 12 trials, by language, prior and variant.
defaults:
  - override /tags: fine

lr: ${tuned.${lang.name}.${prior.name}.${variant.name}.lr}
l1: ${tuned.${lang.name}.${prior.name}.${variant.name}.l1}
mu: ${tuned.${lang.name}.${prior.name}.${variant.name}.mu}
p: ${tuned.${lang.name}.${prior.name}.${variant.name}.p}
prior:
  weight: ${tuned.${lang.name}.${prior.name}.${variant.name}.weight}

tuned:
  basque:
    none:
      crfae: {lr: 0.026, l1: 0.99, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.026, l1: 0.99, mu: 0, p: 0.45, weight: 1.0}
      wl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 1.0}
      fl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 1.0}
    ud:
      crfae: {lr: 0.15, l1: 0.8, mu: 0.3, p: 0.3, weight: 1.1}
      da: {lr: 0.17, l1: 1.7, mu: 0, p: 0.14, weight: 2.6}
      wl: {lr: 0.068, l1: 0.62, mu: 0.12, p: 0.27, weight: 1.5}
      fl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.1}
  czech:
    none:
      crfae: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.11, l1: 3.2, mu: 0, p: 0.11, weight: 1.0}
      wl: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, weight: 1.0}
      fl: {lr: 0.068, l1: 0.62, mu: 0.12, p: 0.27, weight: 1.0}
    ud:
      crfae: {lr: 0.15, l1: 0.8, mu: 0.3, p: 0.3, weight: 1.1}
      da: {lr: 0.068, l1: 0.62, mu: 0, p: 0.27, weight: 1.5}
      wl: {lr: 0.068, l1: 0.62, mu: 0.12, p: 0.27, weight: 1.5}
      fl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 2.0}
  danish:
    none:
      crfae: {lr: 0.11, l1: 3.2, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.11, l1: 3.2, mu: 0, p: 0.11, weight: 1.0}
      wl: {lr: 0.11, l1: 3.2, mu: 0.085, p: 0.11, weight: 1.0}
      fl: {lr: 0.17, l1: 1.7, mu: 0.069, p: 0.14, weight: 1.0}
    ud:
      crfae: {lr: 0.053, l1: 1.9, mu: 0.3, p: 0.3, weight: 2.3}
      da: {lr: 0.053, l1: 1.9, mu: 0, p: 0.22, weight: 2.3}
      wl: {lr: 0.17, l1: 1.7, mu: 0.069, p: 0.14, weight: 2.6}
      fl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.1}
  dutch:
    none:
      crfae: {lr: 0.11, l1: 3.2, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.17, l1: 1.7, mu: 0, p: 0.14, weight: 1.0}
      wl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.0}
      fl: {lr: 0.093, l1: 1.2, mu: 0.79, p: 0.21, weight: 1.0}
    ud:
      crfae: {lr: 0.077, l1: 0.57, mu: 0.3, p: 0.3, weight: 2.0}
      da: {lr: 0.077, l1: 0.57, mu: 0, p: 0.17, weight: 2.0}
      wl: {lr: 0.17, l1: 1.7, mu: 0.069, p: 0.14, weight: 2.6}
      fl: {lr: 0.17, l1: 1.7, mu: 0.069, p: 0.14, weight: 2.6}
  english:
    none:
      crfae: {lr: 0.025, l1: 1.5, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.026, l1: 0.99, mu: 0, p: 0.45, weight: 1.0}
      wl: {lr: 0.026, l1: 0.99, mu: 0.062, p: 0.45, weight: 1.0}
      fl: {lr: 0.032, l1: 2.7, mu: 0.18, p: 0.43, weight: 1.0}
    ud:
      crfae: {lr: 0.17, l1: 1.7, mu: 0.3, p: 0.3, weight: 2.6}
      da: {lr: 0.17, l1: 1.7, mu: 0, p: 0.14, weight: 2.6}
      wl: {lr: 0.053, l1: 1.9, mu: 0.29, p: 0.22, weight: 2.3}
      fl: {lr: 0.17, l1: 1.7, mu: 0.069, p: 0.14, weight: 2.6}
  portuguese:
    none:
      crfae: {lr: 0.15, l1: 0.8, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.093, l1: 1.2, mu: 0, p: 0.21, weight: 1.0}
      wl: {lr: 0.093, l1: 1.2, mu: 0.79, p: 0.21, weight: 1.0}
      fl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 1.0}
    ud:
      crfae: {lr: 0.1, l1: 2.5, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.068, l1: 0.62, mu: 0, p: 0.27, weight: 1.5}
      wl: {lr: 0.068, l1: 0.62, mu: 0.12, p: 0.27, weight: 1.5}
      fl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 2.0}
  slovene:
    none:
      crfae: {lr: 0.038, l1: 3.8, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.025, l1: 1.5, mu: 0, p: 0.12, weight: 1.0}
      wl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.0}
      fl: {lr: 0.032, l1: 2.7, mu: 0.18, p: 0.43, weight: 1.0}
    ud:
      crfae: {lr: 0.077, l1: 0.57, mu: 0.3, p: 0.3, weight: 2.0}
      da: {lr: 0.068, l1: 0.62, mu: 0, p: 0.27, weight: 1.5}
      wl: {lr: 0.15, l1: 0.8, mu: 0.5, p: 0.33, weight: 1.1}
      fl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 2.0}
  swedish:
    none:
      crfae: {lr: 0.032, l1: 2.7, mu: 0.3, p: 0.3, weight: 1.0}
      da: {lr: 0.032, l1: 2.7, mu: 0, p: 0.43, weight: 1.0}
      wl: {lr: 0.093, l1: 1.2, mu: 0.79, p: 0.21, weight: 1.0}
      fl: {lr: 0.026, l1: 0.99, mu: 0.062, p: 0.45, weight: 1.0}
    ud:
      crfae: {lr: 0.077, l1: 0.57, mu: 0.3, p: 0.3, weight: 2.0}
      da: {lr: 0.077, l1: 0.57, mu: 0, p: 0.17, weight: 2.0}
      wl: {lr: 0.077, l1: 0.57, mu: 0.25, p: 0.17, weight: 2.0}
      fl: {lr: 0.17, l1: 1.7, mu: 0.069, p: 0.14, weight: 2.6}
