"""Transformer models."""
