# @package _global_
em: soft
mu: 0
