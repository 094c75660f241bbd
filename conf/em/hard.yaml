# @package _global_
em: hard
