"""Reads single values as people and platforms write them: text, words, money and dates."""
