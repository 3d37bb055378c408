"""Handwritten papers, from a copier's scan to essays that raters mark from the image.

A stack's files are received, then read into pages. Once its areas are drawn, each page is fitted to the samples and its
id is read. The teacher confirms whose each paper is, which makes the essays, and workers then draft their texts.
"""
