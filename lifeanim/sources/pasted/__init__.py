"""Patterns as people type, print and paste them, in no fixed format.

`markup` takes away quotation and code marks, `lines` tells rows from text, and `layout` finds the first
pattern. `drawings`, `tables` and `literals` then read rows of symbols, of numbers, and in brackets.
"""
