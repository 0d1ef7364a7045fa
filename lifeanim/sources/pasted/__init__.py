"""Patterns as people type, print and paste them, in no fixed format.

`markup` takes away quotation and code marks, and `layout` finds the rows among titles and remarks.
`drawings`, `tables` and `literals` then read rows of symbols, of numbers, and in brackets.
"""
