"""Pretrained models. Their libraries are slow to import, so each is imported on first use."""
